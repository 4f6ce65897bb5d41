// The hooks take no worker. These grants are what they open before they give up every permission.
import { join } from "pathe";
import { HOOK_GUESTS, PROJECT_VARIABLES } from "../clients/hook_tables.ts";
import { OFF_SWITCH } from "../learn/capture/settings.ts";
import type { Grant } from "../sandbox/grant.ts";
import {
  captureFolders,
  extractMarkPath,
  guardIndexPath,
  guardLogDir,
  ledgerPath,
  lessonDecisionsPath,
  lessonsDir,
  memoryProposalsDir,
  noticePath,
  observationsDir,
  sharedLessonsDir,
  userLedgerPath,
  workspacesDir,
} from "../store/layout.ts";
import { type Roots, SCOPES } from "../store/roots.ts";

/** What a hook reads to find the project and the user store. */
const HOOK_VARIABLES = [
  ...new Set(Object.values(PROJECT_VARIABLES).flatMap((name) => name ?? [])),
  ...Object.values(HOOK_GUESTS).flatMap(({ markers }) => markers),
  "HOME",
  "USERPROFILE",
  "KERYX_HOME",
  "PATH",
];

function lessonFiles(roots: Roots): string[] {
  return SCOPES.flatMap((scope) => [lessonsDir(roots, scope), lessonDecisionsPath(roots, scope)]);
}

/** The records and decisions of both scopes, and the ledgers, which say whether a guard is installed. */
export function contextGrant(roots: Roots): Grant & { read: string[] } {
  return { read: [...lessonFiles(roots), ledgerPath(roots), userLedgerPath(roots)] };
}

/** For a client in a project, also the folders in which something may wait, and the time of the last notice. */
export function contextHookGrant(roots: Roots, forClient: boolean): Grant {
  const { read } = contextGrant(roots);
  if (!roots.initialised || !forClient) return { read, env: HOOK_VARIABLES };
  const waiting = [
    ...[extractMarkPath, observationsDir, sharedLessonsDir, workspacesDir].map((path) => path(roots)),
    ...SCOPES.map((scope) => memoryProposalsDir(roots, scope)),
  ];
  return { read: [...read, ...waiting], writeFiles: [noticePath(roots)], env: HOOK_VARIABLES };
}

export function guardHookGrant(roots: Roots): Grant & { read: string[]; write: string[] } {
  return {
    read: [...lessonFiles(roots), guardIndexPath(roots, "user")],
    write: [guardLogDir(roots)],
    env: HOOK_VARIABLES,
  };
}

export function observeHookGrant(roots: Roots): Grant {
  return {
    read: roots.git ? [join(roots.git.commonDir, "config")] : [],
    write: captureFolders(roots),
    env: [OFF_SWITCH, ...HOOK_VARIABLES],
  };
}
