// Which of a project's instruction files a client reads by itself. The context hook loads this.
import { tryParseJson } from "../store/jsonl.ts";
import { decode, encode, valueAt } from "../text/strings.ts";
import type { Reading } from "./client.ts";

/** The files that a team commits for its agents, the most widely read first. */
export const TEAM_FILES = [
  "AGENTS.md",
  "CLAUDE.md",
  ".claude/CLAUDE.md",
  "GEMINI.md",
  ".github/copilot-instructions.md",
];

/** Gives a file's text by its path in a client's table, or undefined if it is absent. */
type ReadFile = (file: string) => string | undefined;

function readSetting({ files, keys }: NonNullable<Reading["setting"]>, read: ReadFile): unknown {
  const parsed = files.map((file) => tryParseJson(read(file)));
  return parsed.map((settings) => valueAt(settings, keys)).find((value) => value !== undefined);
}

/** Those of `TEAM_FILES` that the file's text imports. An `@path` in a comment or in code does not count. */
export function findImports(file: string, text: string, { trimsImports }: Partial<Reading> = {}): string[] {
  const prose = text.replace(/<!--[^]*?-->|(`{3,}|~{3,})[^]*?\1|(`+).*?\2/g, "");
  const up = file.includes("/") ? "../" : "";
  const paths = [...prose.matchAll(/(?<!\S)@(?:\.\/)?(\S+)/g)]
    .map(([, path]) => trimsImports ? path!.replace(/#.*|[.,;:!?)]{1,3}$/, "") : path);
  return TEAM_FILES.filter((name) => paths.includes(up + name));
}

/** The texts that reach the model, by file. Only imports of `TEAM_FILES` are followed. */
export function readAsClient(reading: Reading, read: ReadFile): Map<string, string> {
  const { groups, setting, imports, maxBytes } = reading;
  const texts = new Map<string, string>();
  const load = (file: string) => {
    const text = texts.has(file) ? undefined : read(file);
    if (text === undefined) return;
    texts.set(
      file,
      maxBytes && text.length * 3 > maxBytes ? decode(encode(text).subarray(0, maxBytes)) : text,
    );
    if (imports && text.includes("@")) findImports(file, text, reading).forEach(load);
  };
  const value = setting && readSetting(setting, read);
  const named = value && !setting?.readsAll
    ? [TEAM_FILES.filter((file) => [value].flat().includes(file))]
    : groups;
  for (const group of named) {
    group.forEach(load);
    if (texts.size > 0 && (!value || value !== setting?.readsAll)) break;
  }
  return texts;
}
