// Apart from the other rows of `learn`, because the SessionStart hook loads it.
import { lessonDecisionsPath, lessonsDir, overflowPath } from "../../store/layout.ts";
import { type Roots, SCOPES } from "../../store/roots.ts";
import type { Row } from "../row.ts";

/** What a hook reads to find the project and the user store. */
export const HOOK_VARIABLES = [
  "CLAUDE_PROJECT_DIR",
  "GEMINI_PROJECT_DIR",
  "HOME",
  "USERPROFILE",
  "KERYX_HOME",
];

/** The records and decisions of both scopes. */
export function contextRow(roots: Roots): Row & { read: string[] } {
  return { read: SCOPES.flatMap((scope) => [lessonsDir(roots, scope), lessonDecisionsPath(roots, scope)]) };
}

export function contextHookRow(roots: Roots): Row {
  return { read: [...contextRow(roots).read, overflowPath(roots)], env: HOOK_VARIABLES };
}
