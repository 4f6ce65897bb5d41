// Every workspace command loads this file twice, so what only a few of them need is imported on demand.
import { join } from "pathe";
import { type Call, combineGrants, endpoint, type Grant, namedPaths } from "../../sandbox/grant.ts";
import {
  learningDir,
  memoryDataDir,
  memoryDecisionsPath,
  memoryDir,
  operationsDir,
  sessionsDir,
  TARGET_FOLDERS,
  workspacesDir,
} from "../../store/layout.ts";
import { type Roots, SCOPES } from "../../store/roots.ts";

/** The project tree, and the user's knowledge and decisions. The user's sessions and keys are not in it. */
function viewReads(roots: Roots): string[] {
  const skills = ["skills", "project-skills"].map((name) => join(roots.user, name));
  const personal = [...skills, memoryDir(roots, "user"), memoryDecisionsPath(roots, "user")];
  return [
    roots.project,
    roots.meta,
    roots.data,
    ...personal,
    ...SCOPES.map((scope) => learningDir(roots, scope)),
  ];
}

/** Where an acceptance writes: the three targets, and the log of accepted memory. */
function targetDirs(roots: Roots): string[] {
  const targets = Object.values(TARGET_FOLDERS).map((folder) => join(roots.meta, folder));
  return [...targets, memoryDataDir(roots, "project")];
}

/** For a command that offers all that `keryx workspace` does. Confirming also needs `AGENT_MARKERS`. */
export function workspaceGrants(roots: Roots): { read: string[]; write: string[] } {
  if (!roots.initialised) return { read: [], write: [] };
  return {
    read: [...viewReads(roots), sessionsDir(roots)],
    write: [workspacesDir(roots), operationsDir(roots), ...targetDirs(roots)],
  };
}

export const listGrant = ({ roots }: Call): Grant => ({ needsProject: true, read: [workspacesDir(roots)] });
export const changeGrant = ({ roots }: Call): Grant => ({
  needsProject: true,
  write: [workspacesDir(roots)],
});
export const registerGrant = (call: Call): Grant => ({
  ...changeGrant(call),
  read: [call.roots.project, call.roots.meta],
});
export const viewGrant = ({ roots }: Call): Grant => ({
  needsProject: true,
  read: viewReads(roots),
  write: [operationsDir(roots)],
});
export const withTextInput = (call: Call<{ textFile: string | undefined }>): Grant => ({
  ...changeGrant(call),
  named: { read: namedPaths(call, "textFile") },
});

export async function withAgentMarkers(grant: Grant): Promise<Grant> {
  return { ...grant, env: (await import("../../security/consent.ts")).AGENT_MARKERS };
}

export const reviewGrant = ({ roots }: Call): Grant => ({
  needsProject: true,
  read: [roots.meta, roots.data],
  // Declining needs the targets too: it undoes an acceptance that was cut short.
  write: [workspacesDir(roots), ...targetDirs(roots)],
});

export async function judgedReviewGrant(call: Call): Promise<Grant> {
  const { read, env, url } = (await import("../../agent/providers/settings.ts")).modelGrant(call);
  return combineGrants(reviewGrant(call), { read, env, net: endpoint(url) });
}
