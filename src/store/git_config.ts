// One of git's config files, read as git reads it. The observe hook loads this file.
import { MAX_EDITED_FILE_BYTES } from "../text/limits.ts";
import { decode } from "../text/strings.ts";
import { readRegularFile } from "./entry.ts";
import { realPath } from "./paths.ts";

/** In the file's order. A key is `section.subsection.name`, in lower case but for the subsection. */
export type GitConfig = [key: string, value: string][];

const ESCAPES: Readonly<Record<string, string>> = { n: "\n", t: "\t", b: "\b", "\n": "" };

/** Follows links, as git does. Undefined if the file is absent. */
export function readGitFile(path: string): string | undefined {
  const bytes = readRegularFile(realPath(path), MAX_EDITED_FILE_BYTES, path);
  return bytes && decode(bytes);
}

/** The value that starts at `start`, and the offset of its line's end or its comment. */
function readValue(text: string, start: number): [string, number] {
  let [value, spaces, quoted, at] = ["", "", false, start];
  for (let char; (char = text[at]) !== undefined && char !== "\n"; at++) {
    if (!quoted && (char === "#" || char === ";")) break;
    if (!quoted && " \t\r".includes(char)) {
      if (value !== "") spaces += char;
      continue;
    }
    if (char === '"') quoted = !quoted;
    value += spaces + (char === '"' ? "" : char === "\\" ? ESCAPES[text[++at] ?? "\n"] ?? text[at] : char);
    spaces = "";
  }
  return [value, at];
}

/** A line that git would refuse is passed over. */
export function parseGitConfig(source: string): GitConfig {
  const text = source.replaceAll("\r\n", "\n");
  const entries: GitConfig = [];
  const tokens = /\[([\w.-]+)(?:[ \t]+"((?:[^"\\\n]|\\.)*)")?\]|([\w-]+)[ \t]*(=)?|\S.*/g;
  let section = "";
  for (let token; (token = tokens.exec(text));) {
    const [, header, subsection, name, equals] = token;
    if (header) {
      section = header.toLowerCase();
      if (subsection !== undefined) section += `.${subsection.replace(/\\(.)/g, "$1")}`;
    } else if (name) {
      const [value, end] = equals ? readValue(text, tokens.lastIndex) : ["true", tokens.lastIndex];
      entries.push([`${section}.${name.toLowerCase()}`, value]);
      tokens.lastIndex = end;
    }
  }
  return entries;
}

/** Includes are not followed; `findGitSetting` does that. */
export function readGitConfig(path: string): GitConfig {
  return parseGitConfig(readGitFile(path) ?? "");
}

export function lastValue(config: GitConfig, key: string): string | undefined {
  return config.findLast(([name]) => name === key)?.[1];
}

export function isRemoteUrl(key: string): boolean {
  return key.startsWith("remote.") && key.endsWith(".url");
}

/** The URL of `origin`, else of the first remote. Of several URLs, git fetches from the first. */
export function findRemoteUrl(config: GitConfig): string | undefined {
  return (config.find(([key]) => key === "remote.origin.url") ?? config.find(([key]) => isRemoteUrl(key)))
    ?.[1];
}
