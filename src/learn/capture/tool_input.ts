// Reads the input of any client's tool by its shape, since each client has its own names for the same tools.
import { tryParseJson } from "../../store/jsonl.ts";
import { isObject, shellQuote } from "../../text/strings.ts";
import { ELIDED, isSecretName, Mask } from "./mask.ts";

export interface FileEdit {
  path: string;
  /** Null when the whole file was written. */
  removed: string | null;
  added: string;
}

const PATH_KEYS = ["file_path", "path", "filePath", "notebook_path", "absolute_path", "dir_path"];

/** Keys whose values are a file's or a person's words. */
const CONTENT_KEY =
  /content|text|body|str(ing)?$|prompt|message|system|instruction|source|edit|patch|diff|plan|todo|code|data|question|answer|summary|original|input|chars|description|value|note|args|query|title|subject|^old|^new/i;

function textAt(input: Record<string, unknown>, ...keys: string[]): string | undefined {
  return keys.map((key) => input[key]).find((value) => typeof value === "string");
}

function patchText(input: unknown): string | undefined {
  const text = isObject(input) ? textAt(input, "command", "input", "patch", "patchText") : input;
  return typeof text === "string" && text.trimStart().startsWith("*** Begin Patch") ? text : undefined;
}

/** The command line, if this is a call of a shell tool. */
export function shellCommand(input: unknown): string | undefined {
  if (!isObject(input) || patchText(input) !== undefined) return undefined;
  const command = input.command ?? input.cmd;
  // `/review the login page` is a slash command, whose arguments are prose.
  if (typeof command === "string" && /^\/[\w:-]+(?: |$)/.test(command)) return undefined;
  if (!Array.isArray(command)) return typeof command === "string" ? command : undefined;
  const words = command.map(String);
  return words.length === 3 && /^-l?c$/.test(words[1]!) ? words[2] : words.map(shellQuote).join(" ");
}

/** Codex's patch format: a header for each file, then lines marked `-` and `+`. */
function patchEdits(patch: string): FileEdit[] {
  return patch.split(/^\*\*\* (?=(?:Add|Update|Delete) File: )/m).slice(1).map((section) => {
    const [header = "", ...lines] = section.split(/\r?\n/);
    const marked = (mark: string) =>
      lines.filter((line) => line.startsWith(mark)).map((line) => line.slice(1)).join("\n");
    const path = header.slice(header.indexOf(":") + 1).trim();
    return { path, removed: header.startsWith("Update") ? marked("-") : null, added: marked("+") };
  });
}

/** What the call changes, if it is a call of an editing tool. */
export function fileEdits(input: unknown): FileEdit[] {
  const patch = patchText(input);
  if (patch !== undefined) return patchEdits(patch);
  if (!isObject(input)) return [];
  const path = textAt(input, ...PATH_KEYS);
  const parts = Array.isArray(input.edits) ? input.edits.filter(isObject) : [input];
  const added = parts.flatMap((part) =>
    textAt(part, "new_string", "newString", "new_str", "content", "file_text", "new_source") ?? []
  );
  const removed = parts.flatMap((part) => textAt(part, "old_string", "oldString", "old_str") ?? []);
  if (path === undefined || added.length === 0) return [];
  return [{ path, removed: removed.length > 0 ? removed.join("\n") : null, added: added.join("\n") }];
}

/** The file or folder that the call names, if it is a call of a file tool. */
export function calledPath(input: unknown): string | undefined {
  return isObject(input) ? textAt(input, ...PATH_KEYS) : undefined;
}

/** A tool's input without content: its paths, switches and one-word settings. */
export function withoutContent(input: unknown, storePath: (path: string) => string): Record<string, unknown> {
  if (!isObject(input)) return {};
  return Object.fromEntries(
    Object.entries(input).flatMap(([key, value]): [string, unknown][] => {
      if (typeof value === "object" || CONTENT_KEY.test(key)) return [];
      if (typeof value !== "string") return [[key, value]];
      if (PATH_KEYS.includes(key)) return value.includes("\n") ? [] : [[key, storePath(value)]];
      // A query, a title or a skill's arguments are often the prompt's own words.
      return /^[!-~]*$/.test(value) ? [[key, value]] : [];
    }),
  );
}

/** Masks each setting in the JSON of `withoutContent`, which may be cut short. Its paths stay. */
export function maskSettings(json: string): string {
  return json.replace(/"([^"]*)":"((?:[^"\\]|\\.?)*)/g, (pair, key: string, value: string) => {
    if (PATH_KEYS.includes(key)) return pair;
    const text = String(tryParseJson(`"${value}"`) ?? value);
    const kept = isSecretName(key) ? ELIDED : new Mask().text(text);
    return kept === text ? pair : `"${key}":${JSON.stringify(kept).slice(0, -1)}`;
  });
}

/** The texts of a tool's input that `withoutContent` leaves out. */
export function contentTexts(input: unknown): string[] {
  if (!isObject(input)) return typeof input === "string" ? [input] : [];
  const kept = withoutContent(input, (path) => path);
  const texts = Object.entries(input).flatMap(([key, value]) =>
    !(key in kept) && typeof value === "string" ? value : []
  );
  return [...texts, ...fileEdits(input).flatMap(({ removed, added }) => [removed ?? "", added])];
}
