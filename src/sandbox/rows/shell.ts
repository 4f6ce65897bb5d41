import { join } from "pathe";
import {
  captureFolders,
  flowsDir,
  learningDir,
  memoryDecisionsPath,
  operationsDir,
  sessionsDir,
  trustDir,
  userKnowledge,
  workspacesDir,
} from "../../store/layout.ts";
import { type ModelChoice, modelGrant } from "../../agent/providers/settings.ts";
import { SCOPES } from "../../store/roots.ts";
import { type Call, endpoint, joined, type Row, type Rows } from "../row.ts";
import { workspaceGrants } from "./workspace.ts";

/**
 * The project is what the agent edits, and its commands get the user's whole environment. Other projects'
 * sessions and keryx's keys are left out, and so is the main checkout's knowledge for writing in a worktree.
 */
function agentRow(call: Call): Row {
  const { roots, input } = call;
  const model = modelGrant(call, input as ModelChoice);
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
function decisionRow({ roots }: Call): Row {
  const lessons = SCOPES.map((scope) => learningDir(roots, scope));
  return { write: [trustDir(roots), ...lessons, ...workspaceGrants(roots).write] };
}

export const rows: Rows = {
  shell: (call) => joined(agentRow(call), decisionRow(call)),
  "harness run": agentRow,
};
