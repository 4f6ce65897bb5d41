// The paths and tasks that a lesson's text may name. It guesses freely, since only what exists is ever noted.
// The launcher loads this.

/** By runner: the commands that start one of its tasks, and the project's files and folders that define them. */
export const RUNNERS = {
  script: { command: /(?:npm|pnpm|yarn|bun)(?: run(?:-script)?)?|node --run/, files: ["package.json"] },
  make: { command: /g?make/, files: ["GNUmakefile", "makefile", "Makefile"] },
  deno: { command: /deno task/, files: ["deno.json", "deno.jsonc", "package.json"] },
  just: { command: /just/, files: ["justfile", "Justfile", ".justfile"] },
  mise: {
    command: /mise(?: run| r)?/,
    files: ["mise.toml", ".mise.toml", ".config/mise.toml", ".config/mise/config.toml", ".mise/config.toml"],
    folders: ["mise-tasks", ".mise-tasks", "mise/tasks", ".mise/tasks", ".config/mise/tasks"],
  },
  task: {
    command: /(?<!deno )task/,
    files: ["Taskfile.yml", "Taskfile.yaml", "taskfile.yml", "taskfile.yaml"],
  },
  composer: { command: /composer(?: run(?:-script)?)?/, files: ["composer.json"] },
  python: { command: /poe|(?:pdm|poetry|uv) run/, files: ["pyproject.toml"] },
} satisfies Record<string, { command: RegExp; files: string[]; folders?: string[] }>;

export type Runner = keyof typeof RUNNERS;

/** `path:src/db.ts`, or a runner and its task, such as `make:lint`. */
export type Reference = string;

export function splitReference(reference: Reference): { kind: string; name: string } {
  const at = reference.indexOf(":");
  return { kind: reference.slice(0, at), name: reference.slice(at + 1) };
}

export function runnerPaths(runner: Runner): { files: string[]; folders: string[] } {
  const { files, folders } = { folders: [], ...RUNNERS[runner] };
  return { files, folders };
}

/** Relative, and with no way out of the project. */
export function isProjectPath(path: string): boolean {
  return !/[\\:]/.test(path) && path.split("/").every((part) => !/^\.*$/.test(part));
}

function findPaths(text: string): string[] {
  // A code span may be one path with spaces in it.
  const spans = Array.from(text.matchAll(/`([^`]+)`/g), (it) => it[1]!).filter((it) => /^\S+\//.test(it));
  return [...text.split(/[\s`"'“”‘’,;=<>|()，。]+/), ...spans].flatMap((word) => {
    if (!/\/|\.\w|^[A-Z]\w+file\b/.test(word)) return [];
    // Of a glob, the folder before it; of `a.ts:12`, the file.
    const path = word.replace(/[^/]*[*?{…].*$|(?::\d+)*[.:!]*$/, "").replace(/^\.\/|\/+$/g, "");
    return isProjectPath(path) ? [path] : [];
  });
}

const TASK_PATTERNS = Object.entries(RUNNERS).map(([runner, { command }]) => ({
  runner,
  pattern: new RegExp(`(?<![\\w./-])(?:${command.source})(?: -[\\w=-]+)* (\\w(?:[\\w:./-]*\\w)?)`, "g"),
}));

export function findReferences({ trigger, action }: { trigger: string; action: string }): Reference[] {
  const text = `${trigger}\n${action}`;
  const tasks = TASK_PATTERNS.flatMap(({ runner, pattern }) =>
    [...text.matchAll(pattern)].map((match) => `${runner}:${match[1]}`)
  );
  return [...new Set([...findPaths(text).map((path) => `path:${path}`), ...tasks])];
}
