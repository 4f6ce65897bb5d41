import { join } from "pathe";
import {
  learningDir,
  memoryDataDir,
  memoryDecisionsPath,
  memoryDir,
  operationsDir,
  policyConfigPath,
  sessionsDir,
  TARGET_FOLDERS,
  workspacesDir,
} from "../../store/layout.ts";
import { type Roots, SCOPES } from "../../store/roots.ts";
import { AGENT_MARKERS } from "../../security/consent.ts";
import { type Call, endpoint, namedPaths, type Row, type Rows } from "../row.ts";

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

/** For a command that offers every service of `app/workspace/services.ts`. `confirm` also needs `AGENT_MARKERS`. */
export function workspaceGrants(roots: Roots): { read: string[]; write: string[] } {
  if (!roots.initialised) return { read: [], write: [] };
  return {
    read: [...viewReads(roots), sessionsDir(roots)],
    write: [workspacesDir(roots), operationsDir(roots), ...targetDirs(roots)],
  };
}

const needsProject = true;
const listing = ({ roots }: Call): Row => ({ needsProject, read: [workspacesDir(roots)] });
const changing = ({ roots }: Call): Row => ({ needsProject, write: [workspacesDir(roots)] });
const registering = (call: Call): Row => ({ ...changing(call), read: [call.roots.project, call.roots.meta] });
const viewing = ({ roots }: Call): Row => ({
  needsProject,
  read: viewReads(roots),
  write: [operationsDir(roots)],
});
const wording = (call: Call): Row => ({ ...changing(call), named: { read: namedPaths(call, "textFile") } });

async function reviewing(call: Call): Promise<Row> {
  const { roots, input } = call;
  const model = input.judge
    ? (await import("../../agent/providers/settings.ts")).modelGrant(call)
    : undefined;
  return {
    needsProject,
    read: [roots.meta, roots.data, ...model?.read ?? []],
    // Declining needs the targets too: it undoes an acceptance that was cut short.
    write: [workspacesDir(roots), ...targetDirs(roots)],
    env: model?.env,
    net: endpoint(model?.url),
  };
}

export const rows: Rows = {
  "workspace create": registering,
  "workspace list": listing,
  "workspace show": listing,
  "workspace add-resource": registering,
  "workspace remove-resource": changing,
  "workspace rename": changing,
  "workspace archive": changing,
  "workspace join": (call) => ({ ...changing(call), env: AGENT_MARKERS }),
  "workspace overview": viewing,
  "workspace read": viewing,
  "workspace collaboration": listing,
  "workspace propose": (call) => ({ ...wording(call), read: [sessionsDir(call.roots)] }),
  "workspace list-proposals": ({ roots }) => ({ needsProject, read: [roots.meta] }),
  "workspace confirm-review": (call) => ({ ...wording(call), read: [call.roots.meta], env: AGENT_MARKERS }),
  "workspace review": reviewing,
  "workspace catch-up": ({ roots }) => ({
    needsProject,
    read: [roots.project, roots.meta, sessionsDir(roots)],
  }),
  "workspace receipts verify": ({ roots }) => ({ needsProject, read: [operationsDir(roots)] }),
  "workspace receipts rotate": ({ roots }) => ({
    needsProject,
    write: [operationsDir(roots)],
    env: AGENT_MARKERS,
  }),
  "workspace policy-readiness": ({ roots }) => ({ needsProject, read: [roots.project, roots.meta] }),
  "workspace policy-rollback": ({ roots }) => ({ needsProject, writeFiles: [policyConfigPath(roots)] }),
};
