import { ledgerPath } from "../../integrations/paths.ts";
import { join } from "pathe";
import { captureFolders, learningDir, observationsDir, sharedLessonsDir } from "../../store/layout.ts";
import { OFF_SWITCH } from "../../learn/capture/settings.ts";
import { type Client, HISTORY_VARIABLES, historyDir } from "../../learn/history/places.ts";
import type { Roots } from "../../store/roots.ts";
import { type Call, namedPaths, type Row, type Rows } from "../row.ts";
import { HOOK_VARIABLES } from "./learn_context.ts";

function learningDirs(roots: Roots): string[] {
  return [learningDir(roots, "project"), learningDir(roots, "user")];
}

/** The hook takes no worker. This is what it opens before it gives up every permission. */
function hookRow({ roots }: Call): Row {
  return {
    read: roots.git ? [join(roots.git.commonDir, "config")] : [],
    write: captureFolders(roots),
    env: [OFF_SWITCH, ...HOOK_VARIABLES],
  };
}

function importRow(call: Call): Row {
  const { roots, env, input } = call;
  const own = input.path === undefined && input.from !== undefined;
  return {
    needsProject: true,
    named: { read: own ? [historyDir(input.from as Client, roots, env)] : namedPaths(call, "path") },
    write: captureFolders(roots),
    env: own ? HISTORY_VARIABLES : [],
  };
}

export async function extractRow(call: Call): Promise<Row & Required<Pick<Row, "read" | "env">>> {
  const { roots } = call;
  const sources = await (await import("./learn_sources.ts")).otherSourcesRow(call);
  return {
    ...sources,
    needsProject: true,
    read: [...learningDirs(roots), sharedLessonsDir(roots), ledgerPath(roots), ...sources.read],
    write: [learningDir(roots, "project")],
  };
}

export const rows: Rows = {
  "learn observe": (call) =>
    call.input.hook === undefined
      ? { needsProject: true, read: [observationsDir(call.roots)], env: [OFF_SWITCH] }
      : hookRow(call),
  "learn import": importRow,
  "learn extract": extractRow,
  "learn status": ({ roots }) => ({
    needsProject: true,
    read: [...learningDirs(roots), sharedLessonsDir(roots)],
    write: captureFolders(roots),
    env: [OFF_SWITCH],
  }),
  "learn impact": ({ roots }) => ({ needsProject: true, read: learningDirs(roots) }),
};
