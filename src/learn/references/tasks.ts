// The tasks that a project defines at its top.
import { parse as parseToml } from "smol-toml";
import { parse as parseYaml } from "yaml";
import { parseLooseJson } from "../../store/config.ts";
import type { Store } from "../../store/host.ts";
import { MAX_EDITED_FILE_BYTES } from "../../text/limits.ts";
import { asObject, valueAt } from "../../text/strings.ts";
import { type Runner, runnerPaths } from "./names.ts";

function keysAt(value: unknown, path: string): string[] {
  return Object.keys(asObject(valueAt(value, path.split("."))));
}

const TOML_TABLES = ["tasks", "project.scripts", "tool.poe.tasks", "tool.pdm.scripts", "tool.poetry.scripts"];

/** Throws if the file is malformed. */
export function parseTasks(file: string, text: string): string[] {
  if (/\.jsonc?$/.test(file)) {
    const { value } = parseLooseJson(text);
    if (value === undefined) throw new SyntaxError(`${file} is not JSON`);
    return keysAt(value, file.startsWith("deno.") ? "tasks" : "scripts");
  }
  if (file.endsWith(".toml")) {
    const value = parseToml(text);
    return TOML_TABLES.flatMap((path) => keysAt(value, path));
  }
  if (/\.ya?ml$/.test(file)) return keysAt(parseYaml(text, { logLevel: "error" }), "tasks");
  if (/justfile$/i.test(file)) {
    const recipes = text.matchAll(/^alias +([\w-]+)|^@?([\w-]+)(?: [^:\n]*)?:(?!=)/gm);
    return Array.from(recipes, ([, alias, recipe]) => alias ?? recipe!);
  }
  // A target that only `.PHONY` still names has no recipe.
  return [...text.matchAll(/^([^\s:=#][^:=#\n]*)::?(?![:=])/gm)].flatMap((it) => it[1]!.trim().split(/\s+/));
}

/** Undefined if a file cannot be read or parsed, as in mid-merge: its tasks are then not known to be gone. */
export function readTasks({ system, roots }: Store, runner: Runner): Set<string> | undefined {
  const { files, folders } = runnerPaths(runner);
  try {
    const defined = files.flatMap((file) => {
      const text = system.readText(`${roots.project}/${file}`, MAX_EDITED_FILE_BYTES);
      return text === undefined ? [] : parseTasks(file, text);
    });
    const scripts = folders.flatMap((folder) => [...system.walk(`${roots.project}/${folder}`)])
      .filter(({ kind }) => kind !== "directory")
      .map(({ path }) => path.replace(/\/_default$|\.\w+$/, "").replaceAll("/", ":"));
    return new Set([...defined, ...scripts]);
  } catch {
    return undefined;
  }
}
