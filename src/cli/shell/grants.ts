import { join } from "pathe";
import { modelGrant } from "../../agent/providers/settings.ts";
import { lessonBlocksAccess } from "../../integrations/access.ts";
import { filtersAccess } from "../../integrations/filter_access.ts";
import { noteAccess } from "../../learn/references/access.ts";
import { type Call, combineGrants, endpoint, type Grant } from "../../sandbox/grant.ts";
import {
  captureFolders,
  flowsDir,
  guardLogDir,
  learningDir,
  memoryDecisionsPath,
  operationsDir,
  sessionsDir,
  trustDir,
  userKnowledge,
  workspacesDir,
} from "../../store/layout.ts";
import { SCOPES } from "../../store/roots.ts";
import { workspaceGrants } from "../workspace/grants.ts";

/**
 * The project is what the agent edits, and its commands get the user's whole environment. Other projects'
 * sessions and keryx's keys are left out, and so is the main checkout's knowledge for writing in a worktree.
 */
export function agentGrant(
  call: Call<{ model: string | undefined; provider: string | undefined; noArchive: boolean }>,
): Grant {
  const { roots, input } = call;
  const model = modelGrant(call, input);
  return {
    read: [
      roots.meta,
      roots.data,
      ...userKnowledge(roots),
      ...["agents", "hooks.json"].map((name) => join(roots.user, name)),
      learningDir(roots, "user"),
      memoryDecisionsPath(roots, "user"),
      trustDir(roots),
      sessionsDir(roots),
      ...model.read,
    ],
    write: [
      roots.project,
      ...captureFolders(roots),
      guardLogDir(roots),
      workspacesDir(roots),
      operationsDir(roots),
      flowsDir(roots),
      ...input.noArchive ? [] : [sessionsDir(roots)],
    ],
    net: endpoint(model.url),
    run: ["bash"],
    env: ["*"],
  };
}

/** Where the person's decisions go: trust in hooks, and `/review`. */
export function decisionGrant({ roots }: Call): Grant {
  const lessons = SCOPES.map((scope) => learningDir(roots, scope));
  const write = [trustDir(roots), ...lessons, ...workspaceGrants(roots).write];
  return roots.initialised
    ? combineGrants({ write }, filtersAccess(roots), lessonBlocksAccess(roots), noteAccess(roots))
    : { write };
}
