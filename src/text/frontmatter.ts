// Most real frontmatter is not valid YAML (`globs: **/*.go`, `description: Use when: ...`). So each
// top-level key is read alone: as YAML where it is written as YAML, and else as the text that it is.
import { parse } from "yaml";
import { detectLineEnd, indexLines, type Line } from "./editable.ts";
import { escapeUnit } from "./strings.ts";

/** Values are text, or lists and maps of text. Keys are as written; the accessors ignore their case. */
export type Fields = Readonly<Record<string, unknown>>;

export interface Frontmatter {
  /** False if the text does not open with a closed `---` block. */
  present: boolean;
  fields: Fields;
  body: string;
}

interface Entry {
  key: string;
  lines: string[];
  start: number;
  end: number;
}

const KEY = /^(["']?)([A-Za-z_][\w.-]*)\1[ \t]*:(?!\/\/)[ \t]*(.*)$/s;

function split(text: string): { entries: Entry[]; closing: Line } | undefined {
  let entries: Entry[] | undefined;
  let indent: string | undefined;
  for (const line of indexLines(text)) {
    if (!entries) {
      if (line.text.trim() === "---") entries = [];
      else if (line.text.trim() !== "") return undefined;
      continue;
    }
    if (/^(---|\.\.\.)\s*$/.test(line.text)) return { entries, closing: line };
    if (line.text.startsWith("#")) continue;
    if (line.text.trim() !== "") indent ??= /^\s*/.exec(line.text)![0];
    const content = indent && line.text.startsWith(indent) ? line.text.slice(indent.length) : line.text;
    const key = KEY.exec(content);
    const last = entries.at(-1);
    if (key) entries.push({ key: key[2]!, lines: [key[3]!], start: line.start, end: line.end });
    else if (last) {
      last.lines.push(content);
      if (content.trim() !== "") last.end = line.end;
    }
  }
}

function parseValue({ lines }: Entry): unknown {
  const first = lines[0]!.trim();
  const plain = lines.map((line) => line.trim()).filter(Boolean).join(" ");
  if (plain === "") return "";
  // After one word, ` # ` starts a comment. In a sentence it is more often part of the sentence.
  if (!/^(["'[{|>#]|$)/.test(first)) return plain.replace(/^(\S+)\s+#\s.*/, "$1");
  if (/^"[^"\\]*"$|^'[^']*'$/.test(plain)) return plain.slice(1, -1);
  try {
    const yaml = `value: ${
      lines.map((line) => line.replace(/^\t+/, (tabs) => "  ".repeat(tabs.length))).join("\n")
    }`;
    return parse(yaml, { schema: "failsafe", logLevel: "error", maxAliasCount: 0 }).value ?? "";
  } catch {
    const items = lines.map((line) => line.trim()).filter(Boolean);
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
  const block = split(text);
  if (!block) return { present: false, fields: {}, body: text.replace(/^\ufeff/, "") };
  const pairs = block.entries.filter((entry, at, all) =>
    at < 1000 && all.findIndex(({ key }) => key === entry.key) === at
  );
  const fields = Object.fromEntries(pairs.map((entry) => [entry.key, parseValue(entry)]));
  return { present: true, fields, body: text.slice(block.closing.end) };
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

/** Splits at commas, but not inside braces or brackets: `*.{js,jsx}` is one item. */
export function splitList(text: string): string[] {
  const items = [""];
  let depth = 0;
  for (const char of text.trim().replace(/^\[(.*)\]$/s, "$1")) {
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
  const block = split(text);
  if (!block) return text.replace(/^\ufeff?/, (mark) => `${mark}---${eol}${lines}---${eol}`);
  const [first, ...repeats] = block.entries.filter((entry) => entry.key.toLowerCase() === key.toLowerCase());
  const rest = repeats.reduceRight((kept, { start, end }) => kept.slice(0, start) + kept.slice(end), text);
  return rest.slice(0, first?.start ?? block.closing.start) + lines +
    rest.slice(first?.end ?? block.closing.start);
}
