// Cuts a prompt into the sentences that its author typed, and those into clauses. What was pasted is left out.
import { collapse, splitLines } from "../../text/strings.ts";

/** A prompt longer than this is a document, of which only the two ends may be the person's own. */
const MAX_PROMPT_CHARS = 3000;
/** Each unclosed tag costs a search to the end. */
const MAX_TAGS = 100;
const END_CHARS = 500;
const MAX_SENTENCE_CHARS = 360;

const FENCED = /```[^]*?(?:```|$)/g;
/** Wrapper apps put their own text in tags, and people their logs. */
const TAGGED = /<([a-z][\w-]*)(?: [^<>\n]*)?>[^]*?<\/\1>|^<[a-z][\w-]*>\\?$[^]*/gim;
/** From a heading, a table or a shell's prompt on, the text is a document or a log. */
const PASTE_START = /^(?:#{1,4} \S|\|.*\|$|\s*[$❯➜⏺●] |Traceback |diff --git|-{3,}$|={3,})/;
const PASTED_LINE =
  /^(?:\s*>|\s{4,}(?![\s*-])|\t|\s*at \S+ ?\(|\[[\w .-]+\] (?=[A-Z])|\W*\d\d:\d\d|\W*\d{4}-\d\d-\d\d|\W*(?:\w*error|warn(?:ing)?|info|debug|fatal|hint|help|npm err)\b[:!\]]|\s*(?:\/\/|\/\*))|[{};]\s*$|\S:\d+:\d+|[│┃─═✓✗✖⎿]/i;
/** How programs brief an agent. */
const BRIEFING = /^(?:you are (?:an?|the|\w+ing)\b|your (?:task|job|role) is\b)/i;

/** A lone path, or a placeholder such as "[Image #1]". */
const NO_WORDS = /^(?:(?:\\ |[!-~])*|\[[^\]]*\])$/;

/** A line break that a terminal or an editor put in the middle of a sentence. */
const WRAPPED = /\n(?<=.{60}[a-z,] ?\n) {0,3}(?=[a-z])/g;
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs|\d)\.)\s+|(?<=[。！？।؟۔])/;
const CLAUSE_END = new RegExp(
  [
    /[,;:](?:\s+|$)|[，、；：،]|\s+[-–—]+\s+/,
    /\s+(?=(?:and|then|but|so|because|using|instead of|rather than|y|e|et|und|и|usando|그리고)\s)/,
    /(?=然後|然后|並且|并且|แล้ว|และ)|(?<=[하치]고)\s/,
  ].map(({ source }) => source).join("|"),
);

function typedLines(prompt: string): string[] {
  const lines = splitLines(prompt.trim());
  const pasteAt = lines.findIndex((line) => PASTE_START.test(line));
  return lines.slice(0, pasteAt < 0 ? undefined : pasteAt).filter((line) => !PASTED_LINE.test(line));
}

/** The first and last line of a long text, if they are short enough to have been typed around it. */
function ends(text: string): string {
  const lines = [text.slice(0, text.indexOf("\n") + 1), text.slice(text.lastIndexOf("\n") + 1)];
  return lines.filter((line) => line.length <= END_CHARS && !/^\s*(?:[-*]|\d+\.) /.test(line)).join("");
}

export function typedSentences(prompt: string): string[] {
  const isHuge = prompt.length > 20 * MAX_PROMPT_CHARS || prompt.split("<", MAX_TAGS).length === MAX_TAGS;
  const whole = isHuge ? ends(prompt.trim()) : prompt;
  const text = whole.replace(TAGGED, "\n").replace(FENCED, "\n").trim();
  if (BRIEFING.test(text)) return [];
  const isDocument = text.length > MAX_PROMPT_CHARS;
  const lines = typedLines(isDocument && !PASTE_START.test(text) ? ends(text) : text);
  return lines.join("\n").replace(WRAPPED, " ").split("\n")
    .flatMap((line) => line.replace(/^\s*(?:[-*•]|\d+[.)])\s+|\*\*|\\$/g, "").split(SENTENCE_END))
    .map(collapse)
    .filter((sentence) => sentence.length <= MAX_SENTENCE_CHARS && !NO_WORDS.test(sentence));
}

export function splitClauses(sentence: string): string[] {
  return sentence.split(CLAUSE_END).map((clause) => clause.trim()).filter(Boolean);
}
