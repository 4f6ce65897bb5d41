// The statements in one file of an agent's own memory. Pure.
import { MAX_TEXT } from "../../knowledge/lesson_text.ts";
import { field, type Fields, type Frontmatter, textField } from "../../text/frontmatter.ts";
import { parseHeading, proseLines } from "../../text/markdown.ts";
import { asObject, collapse } from "../../text/strings.ts";

export interface Note {
  text: string;
  /** The heading that it stands under, in a file of several notes. */
  topic?: string;
  why?: string;
  /** A correction or a preference, as against a fact about the project or the person. */
  isFeedback: boolean;
}

const BULLET = /^(\s*)(?:[-*+•]|\d+[.)])\s+(?:\[[ x]\]\s+)?/i;
const LABEL = /^[*_]*(why|how to apply)(?::[*_]*|[*_]*:)\s*/i;
/** An index's line, which only leads to another file. */
const POINTER = /^(?:see\s+)?\[[^\]]*\]\((?!\w+:)[^)]*\.md\)/i;
const NOT_PROSE = /^(?:\||<!--|[-*_=]{3,}$)/;

interface Passage {
  text: string;
  topic?: string;
}

/** Paragraphs and list items. An item takes in those below it, and a line that ends in a colon its list. */
function splitPassages(body: string): Passage[] {
  const passages: Passage[] = [];
  let topic: string | undefined;
  let open: Passage | undefined;
  let leadsList = false;
  let last = 0;
  for (const { text: line, number } of proseLines(body)) {
    const heading = parseHeading(line);
    const bullet = BULLET.exec(line);
    const text = line.slice(bullet?.[0].length).trim();
    const followsCode = number !== last + 1;
    last = number;
    if (heading) topic = heading.level > 1 ? heading.title : undefined;
    if (bullet && open?.text.endsWith(":") && !bullet[1]) leadsList = true;
    if (heading || text === "" || NOT_PROSE.test(text)) open = undefined;
    else if (
      open && !followsCode && !LABEL.test(text) && !POINTER.test(text) && (!bullet || bullet[1] || leadsList)
    ) {
      open.text += `${bullet && !/[.:;,]$/.test(open.text) ? ";" : ""} ${text}`;
    } else {
      passages.push(open = { text, topic });
      leadsList = false;
    }
  }
  return passages;
}

/** Without bold marks and the brackets of links between notes. Code stays as it is. */
function plainText(text: string): string {
  return collapse(
    text.replace(/`[^`]*`|\*\*(\w[^*]*)\*\*|\[\[([^[\]]+)\]\]/g, (all, bold, link) => bold ?? link ?? all),
  );
}

/** A passage that ends in a colon leads to something that was left out, such as a code block. */
function isWhole(text: string): boolean {
  return text !== "" && !text.endsWith(":");
}

function noteType(fields: Fields): string | undefined {
  const metadata = asObject(field(fields, "metadata"));
  return (textField(metadata, "type") ?? textField(fields, "type"))?.toLowerCase();
}

/** A file that describes itself holds one fact. Its fullest wording that fits a lesson is taken. */
function singleNote(passages: readonly Passage[], description: string, fields: Fields): Note {
  const labelled = (name: string) => {
    const text = passages.find(({ text }) => LABEL.exec(text)?.[1]?.toLowerCase() === name)?.text;
    return text && plainText(text.replace(LABEL, ""));
  };
  const first = passages[0]?.text ?? "";
  const fact = LABEL.test(first) || !isWhole(first) ? description : plainText(first);
  const how = labelled("how to apply");
  const fuller = how && isWhole(how)
    ? [`${fact}${/\p{Sentence_Terminal}$/u.test(fact) ? "" : "."} How to apply: ${how}`]
    : [];
  const text = [...fuller, fact].find(({ length }) => length <= MAX_TEXT) ?? description;
  return { text, why: labelled("why"), isFeedback: noteType(fields) === "feedback" };
}

export function parseNotes({ fields, body }: Frontmatter): Note[] {
  const passages = splitPassages(body);
  const description = textField(fields, "description");
  if (description) return [singleNote(passages, plainText(description), fields)];
  return passages.filter(({ text }) => !POINTER.test(text) && !LABEL.test(text))
    .map(({ text, topic }) => ({
      text: plainText(text),
      topic: topic && plainText(topic),
      isFeedback: false,
    }))
    .filter(({ text }) => isWhole(text));
}
