import { join } from "pathe";
import { captureFolders, trustDir } from "../../store/layout.ts";
import { recordedSources } from "../../bundle/external/sources.ts";
import { ADOPT_FOLDERS } from "../../bundle/places.ts";
import { checkAccess, readAccess, writeAccess } from "../../integrations/access.ts";
import { ignoreFiles } from "../../knowledge/ignore.ts";
import { OFF_SWITCH } from "../../learn/capture/settings.ts";
import { CLIENTS, HISTORY_VARIABLES, historySigns } from "../../learn/history/places.ts";
import { AGENT_MARKERS } from "../../security/consent.ts";
import { type Roots, type Scope, scopeRoot, scopesOf } from "../../store/roots.ts";
import { type Call, joined, type Row, type Rows, stores } from "../row.ts";

function ignorePaths(roots: Roots): string[] {
  return ignoreFiles(roots).map(({ path }) => path);
}

function hooksFiles({ roots, input }: Call): string[] {
  return scopesOf(roots, input.scope as Scope | undefined).map((scope) =>
    join(scopeRoot(roots, scope), "hooks.json")
  );
}

function hookSwitch(call: Call): Row {
  return { needsProject: call.input.scope === "project", writeFiles: hooksFiles(call) };
}

function pasts({ roots, env }: Call): Row {
  return { find: CLIENTS.flatMap((client) => historySigns(client, roots, env)), env: HISTORY_VARIABLES };
}

export const rows: Rows = {
  init: (call) => {
    const { roots } = call;
    const find = ADOPT_FOLDERS.map((folder) => join(roots.project, folder));
    return joined(
      { writeFiles: ignorePaths(roots), find, env: AGENT_MARKERS },
      readAccess(roots),
      pasts(call),
    );
  },
  update: ({ roots, input }) =>
    input.dryRun
      ? joined({ needsProject: true, read: ignorePaths(roots) }, readAccess(roots))
      : joined({ needsProject: true, writeFiles: ignorePaths(roots) }, writeAccess(roots)),
  status: (call) =>
    joined({ read: stores(call.roots), env: [OFF_SWITCH] }, checkAccess(call.roots), pasts(call)),
  // It writes only to find out whether the hook could.
  doctor: ({ roots }) =>
    joined(
      { read: stores(roots), write: roots.initialised ? captureFolders(roots) : [], env: [OFF_SWITCH] },
      { find: recordedSources(roots) },
      checkAccess(roots),
    ),
  "hooks list": (call) => ({ read: [...hooksFiles(call), trustDir(call.roots)], env: [OFF_SWITCH] }),
  "hooks enable": hookSwitch,
  "hooks disable": hookSwitch,
  "hooks trust": ({ roots }) => ({
    needsProject: true,
    read: [join(roots.meta, "hooks.json")],
    write: [trustDir(roots)],
    env: AGENT_MARKERS,
  }),
  completions: () => ({}),
};
