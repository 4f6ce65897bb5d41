// Most real frontmatter is not valid YAML (`globs: **/*.go`, `description: Use when: ...`). So each
// top-level key is read alone: as YAML where it is written as YAML, and else as the text that it is.
import { parse } from "yaml";
import { detectLineEnd, indexLines, type Line } from "./editable.ts";
import { formatBytes, isTooDeep } from "./limits.ts";
import { countDescriptionLines, type FrontmatterLine } from "./loose_description.ts";
import { escapeUnit } from "./strings.ts";

/** Values are text, or lists and maps of text. Keys are as written; the accessors ignore their case. */
export type Fields = Readonly<Record<string, unknown>>;

export interface Frontmatter {
  /** False if the text does not open with a closed `---` block. */
  present: boolean;
  fields: Fields;
  body: string;
  /** The limit that the block is past. Its fields are then unread, and the file must not be used. */
  overLimit?: string;
}

interface Entry {
  key: string;
  lines: string[];
  start: number;
  end: number;
  /** A description with lines that only look like keys. */
  isProse: boolean;
}

const MAX_CHARS = 64 << 10;
const MAX_KEYS = 500;
const MAX_DEPTH = 64;
const TOO_DEEP = `is nested more than ${MAX_DEPTH} levels deep`;

/** These keys never hold prose, so a `#` always starts a comment. */
const LIST_KEY = /^(?:(?:(?:dis)?allowed-?)?tools|globs|paths|applyTo|fileMatchPattern|skills)$/i;

const KEY = /^(["']?)([A-Za-z_][\w.-]*)\1[ \t]*:(?!\/\/)[ \t]*(.*)$/s;

/** The lines between the two `---`. Past the size limit they are not kept. */
function findBlock(text: string): { lines: Line[]; closing: Line; size: number } | undefined {
  let start: number | undefined;
  const lines: Line[] = [];
  for (const line of indexLines(text)) {
    if (start === undefined) {
      if (line.text.trim() === "---") start = line.end;
      else if (line.text.trim() !== "") return undefined;
    } else if (/^(---|\.\.\.)\s*$/.test(line.text)) return { lines, closing: line, size: line.start - start };
    else if (line.end - start <= MAX_CHARS) lines.push(line);
  }
}

function splitEntries(block: readonly Line[]): Entry[] {
  const indent = /^\s*/.exec(block.find(({ text }) => text.trim() !== "" && text[0] !== "#")?.text ?? "")![0];
  const lines = block.map((line): Line & FrontmatterLine => {
    const content = line.text.startsWith(indent) ? line.text.slice(indent.length) : line.text;
    const [, , key, value] = KEY.exec(content) ?? [];
    return { ...line, content, key, value };
  });
  const description = lines.findIndex(({ key }) => key?.toLowerCase() === "description");
  const proseEnd = description < 0 ? 0 : description + countDescriptionLines(lines.slice(description));
  const entries: Entry[] = [];
  for (const [at, { text, content, key, value, start, end }] of lines.entries()) {
    const inProse = at > description && at < proseEnd;
    const last = entries.at(-1);
    if (key && !inProse) entries.push({ key, lines: [value!], start, end, isProse: false });
    else if (last && (inProse || !text.startsWith("#"))) {
      last.lines.push(content);
      last.isProse ||= key !== undefined;
      if (content.trim() !== "") last.end = end;
    }
  }
  return entries;
}

/** Counts brackets and `- - -`, which nest without taking a line, before a parser spends time on them. */
function nestsTooDeeply(lines: readonly string[]): boolean {
  let depth = 0;
  return lines.some((line) =>
    /^\s*(?:[-?:]\s+)*/.exec(line)![0].replace(/\s/g, "").length > MAX_DEPTH ||
    [...line].some((char) => {
      depth = Math.max(0, depth + Number("[{".includes(char)) - Number("]}".includes(char)));
      return depth > MAX_DEPTH;
    })
  );
}

function parseValue({ key, lines, isProse }: Entry): unknown {
  const first = lines[0]!.trim();
  const items = lines.map((line) => (LIST_KEY.test(key) ? line.replace(/(?:^|\s)#.*/, "") : line).trim())
    .filter(Boolean);
  const plain = items.join(" ");
  if (plain === "") return "";
  if (isProse && !/^["']/.test(first)) return plain.replace(/^[|>][+-]? /, "");
  // After one word, ` # ` starts a comment. In a sentence it is more often part of the sentence.
  if (!/^(["'[{|>#]|$)/.test(first)) return plain.replace(/^(\S+)\s+#\s.*/, "$1");
  if (/^"[^"\\]*"$|^'[^']*'$/.test(plain)) return plain.slice(1, -1);
  try {
    const yaml = `value: ${
      lines.map((line) => line.replace(/^\t+/, (tabs) => "  ".repeat(tabs.length))).join("\n")
    }`;
    // The check for repeated keys takes quadratic time.
    const options = { schema: "failsafe", logLevel: "error", maxAliasCount: 0, uniqueKeys: false } as const;
    const parsed = parse(yaml, options);
    return isProse && Object.keys(parsed).length > 1 ? plain : parsed.value ?? "";
  } catch {
    if (items.every((item) => item.startsWith("- "))) return items.map((item) => unquote(item.slice(2)));
    // `"a", "b"` is a list, and its first and last quotes are no pair.
    if (/["']\s*,\s*["']/.test(plain)) return plain;
    return unquote(plain.replace(/^[|>][+-]? /, ""));
  }
}

function unquote(text: string): string {
  return text.trim().replace(/^(["'])(.*)\1$/s, "$2");
}

/** Never throws. Of a key given twice, the first counts. */
export function parseFrontmatter(text: string): Frontmatter {
  const block = findBlock(text);
  if (!block) return { present: false, fields: {}, body: text.replace(/^\ufeff/, "") };
  const body = text.slice(block.closing.end);
  const refuse = (limit: string) => ({
    present: true,
    fields: {},
    body,
    overLimit: `its frontmatter ${limit}`,
  });
  if (block.size > MAX_CHARS) return refuse(`is over ${formatBytes(MAX_CHARS)}`);
  const entries = splitEntries(block.lines);
  if (entries.length > MAX_KEYS) return refuse(`has over ${MAX_KEYS} keys`);
  if (entries.some(({ lines }) => nestsTooDeeply(lines))) return refuse(TOO_DEEP);
  const firsts = entries.filter((entry) => entries.find(({ key }) => key === entry.key) === entry);
  const fields = Object.fromEntries(firsts.map((entry) => [entry.key, parseValue(entry)]));
  return isTooDeep(fields, MAX_DEPTH + 1) ? refuse(TOO_DEEP) : { present: true, fields, body };
}

export function field(fields: Fields, key: string): unknown {
  return Object.entries(fields).find(([name]) => name.toLowerCase() === key.toLowerCase())?.[1];
}

/** Undefined if the field is missing, empty or a map. */
export function textField(fields: Fields, key: string): string | undefined {
  const value = field(fields, key);
  const text = Array.isArray(value) ? value.filter((item) => typeof item === "string").join(", ") : value;
  return typeof text === "string" && text.trim() !== "" ? text.trim() : undefined;
}

/** Splits at commas, but not inside braces or brackets: `*.{js,jsx}` is one item, and so is `[a-z].[ch]`. */
export function splitList(text: string): string[] {
  const items = [""];
  let depth = 0;
  for (const char of text.trim().replace(/^\[(?![^[\]]*\].)(.*)\]$/s, "$1")) {
    if ("{([".includes(char)) depth++;
    else if ("})]".includes(char)) depth = Math.max(0, depth - 1);
    if (char === "," && depth === 0) items.push("");
    else items[items.length - 1] += char;
  }
  return items.map(unquote).filter(Boolean);
}

/** A YAML list, or one line with commas. */
export function listField(fields: Fields, key: string): string[] {
  const value = field(fields, key);
  if (typeof value === "string") return splitList(value);
  return Array.isArray(value) ? value.filter((item) => typeof item === "string") : [];
}

/** Tools are listed with commas or spaces. A space in `Bash(git log:*)` belongs to its tool. */
export function toolsField(fields: Fields, key: string): string[] {
  return listField(fields, key).flatMap((item) =>
    item.match(/[^\s,;，、()"'`]+(?: ?\((?:[^()]|\([^()]*\))*\)?)?/g) ?? []
  )
    .filter((tool) => tool !== "-");
}

export type FieldValue =
  | string
  | number
  | boolean
  | readonly string[]
  | Readonly<Record<string, string | undefined>>;

/** Quoted unless every YAML reader takes it as the same text. JSON is valid YAML, and stays on one line. */
function scalar(value: string | number | boolean): string {
  if (typeof value !== "string") return String(value);
  const safe = /^[A-Za-z][\w./-]*$/.test(value) && !/^(true|false|yes|no|on|off|null|y|n)$/i.test(value);
  return safe ? value : JSON.stringify(value).replace(/[\x7f-\x9f\u2028\u2029\ufeff]/g, escapeUnit);
}

function fieldLines(key: string, value: FieldValue): string[] {
  if (typeof value !== "object") return [`${key}: ${scalar(value)}`];
  if (Array.isArray(value)) return [`${key}: [${value.map(scalar).join(", ")}]`];
  const pairs = Object.entries(value).filter((pair): pair is [string, string] => pair[1] !== undefined);
  return [`${key}:`, ...pairs.map(([name, text]) => `  ${name}: ${scalar(text)}`)];
}

/** A valid YAML block, ending in a newline. No value can add a key or close the block. */
export function renderFrontmatter(fields: Readonly<Record<string, FieldValue | undefined>>): string {
  const lines = Object.entries(fields).flatMap(([key, value]) =>
    value === undefined ? [] : fieldLines(key, value)
  );
  return ["---", ...lines, "---", ""].join("\n");
}

/** Sets one field and keeps every other byte. A text without frontmatter gets a block. */
export function setField(text: string, key: string, value: FieldValue): string {
  const eol = detectLineEnd(text);
  const lines = fieldLines(key, value).join(eol) + eol;
  const block = findBlock(text);
  if (!block) return text.replace(/^\ufeff?/, (mark) => `${mark}---${eol}${lines}---${eol}`);
  const [first, ...repeats] = splitEntries(block.lines).filter((entry) =>
    entry.key.toLowerCase() === key.toLowerCase()
  );
  const rest = repeats.reduceRight((kept, { start, end }) => kept.slice(0, start) + kept.slice(end), text);
  return rest.slice(0, first?.start ?? block.closing.start) + lines +
    rest.slice(first?.end ?? block.closing.start);
}
