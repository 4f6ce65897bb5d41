// The tools that work on the project, within the bounds that keryx's own files set.
import { join, resolve } from "pathe";
import type { Hook } from "../../knowledge/hooks.ts";
import type { Host } from "../../store/host.ts";
import { unlessRefused } from "../../refusal.ts";
import type { Tool } from "../loop/tool.ts";
import { agentEnvironment } from "../process.ts";
import { bashTool } from "../tools/bash.ts";
import { editTools } from "../tools/edit.ts";
import { readTool } from "../tools/read.ts";
import { searchTool } from "../tools/search.ts";
import { FileAccess } from "../tools/file_access.ts";
import { userKnowledge } from "../../store/layout.ts";

/** The knowledge that the briefing points to, which in a worktree may lie outside the project. */
const KNOWLEDGE = ["skills", "project-skills", "rules", "memory", "wiki"];
const PROJECT_DIR = /\$\{?KERYX_PROJECT_DIR\}?/;

export function projectFileAccess({ roots, system }: Host, hooks: readonly Hook[]): FileAccess {
  const knowledge = [...KNOWLEDGE.map((name) => join(roots.meta, name)), ...userKnowledge(roots)];
  const fileAccess = new FileAccess({
    root: roots.project,
    readable: knowledge.flatMap((path) => unlessRefused(() => ({ path, real: system.locate(path) })) ?? []),
    closed: [roots.user],
    stores: [roots.meta],
    git: roots.git && [roots.git.gitDir, roots.git.commonDir],
  });
  for (const { argv, cwd = "." } of hooks.flatMap(({ command }) => command ?? [])) {
    // A script's path is a whole argument, or a word of one that a shell will read.
    for (const word of argv.flatMap((it) => [it, ...it.replace(/["']/g, "").split(/[\s;&|()<>]+/)])) {
      fileAccess.steering.add(resolve(roots.project, cwd, word.replace(PROJECT_DIR, () => roots.project)));
    }
  }
  return fileAccess;
}

export function projectTools(host: Host, fileAccess: FileAccess, onChange: (name: string) => void): Tool[] {
  const timeoutMs = { usual: 120_000, most: 1_800_000 };
  return [
    readTool(fileAccess),
    searchTool(fileAccess, host),
    ...editTools(fileAccess, onChange),
    bashTool({ machine: host, cwd: fileAccess.root, env: agentEnvironment(host.env), timeoutMs }),
  ];
}
