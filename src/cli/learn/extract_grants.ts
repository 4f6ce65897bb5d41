// The grants of the commands that read sessions, to import them or to find lessons.
import { modelGrant } from "../../agent/providers/settings.ts";
import type { Client } from "../../clients/client.ts";
import { instructionPaths } from "../../clients/files.ts";
import { HISTORY_VARIABLES, historyDirs } from "../../clients/history.ts";
import { CLIENTS } from "../../clients/registry.ts";
import { isSwitchedOff, OFF_SWITCH } from "../../learn/capture/settings.ts";
import { findOwnFolders, findProjectSpellings } from "../../learn/history/folders.ts";
import { modelExtractorEnabled } from "../../learn/model/config.ts";
import { promptsEnabled } from "../../learn/prompts/choice.ts";
import { type Call, combineGrants, endpoint, type Grant } from "../../sandbox/grant.ts";
import { resolveGrant } from "../../sandbox/resolve.ts";
import {
  commentsDir,
  healthHistoryDir,
  learningConfigPath,
  learningDir,
  learningDirs,
  ledgerPath,
  observationsDir,
  promptChoicePath,
  reviewConfigPath,
  sharedLessonsDir,
  userLedgerPath,
} from "../../store/layout.ts";
import { peekStat } from "../../store/peek.ts";
import type { Roots } from "../../store/roots.ts";
import { System } from "../../store/system.ts";

/** For the launcher, which has no `System`: one that reads only this file. */
function fileReader(roots: Roots, path: string): System {
  return new System(resolveGrant({ read: [path] }, roots, {}).mounts);
}

/** Whether the person has opted in to having their prompts read, as the launcher sees it. */
export function readsPrompts(roots: Roots): boolean {
  return promptsEnabled({ system: fileReader(roots, promptChoicePath(roots)), roots });
}

/** Reading these clients' transcripts: at the named paths if there are any, else in their own folders. */
export function transcriptsGrant(
  { roots, env }: Omit<Call, "input">,
  clients: readonly Client[],
  named: readonly string[] = [],
): Required<Pick<Grant, "named" | "find" | "env">> {
  const read: string[] = [];
  const find: string[] = [];
  for (const history of clients.flatMap(({ history }) => history ?? [])) {
    const paths = named.length > 0 ? [...named] : historyDirs(history, roots, env);
    read.push(...paths);
    find.push(...findProjectSpellings(history, roots, paths));
  }
  return { named: { read }, find, env: read.length > 0 && named.length === 0 ? HISTORY_VARIABLES : [] };
}

/** For `reconcileSessions`: this project's own transcripts, once a hook has run here and while capture is on. */
function reconcileGrant({ roots, env }: Omit<Call, "input">): Grant {
  if (isSwitchedOff({ env }) || !peekStat(observationsDir(roots))) return { env: [OFF_SWITCH] };
  return combineGrants(...CLIENTS.map(({ history }): Grant => {
    if (!history?.sessionInPath) return {};
    const spellings = findProjectSpellings(history, roots, []);
    const read = findOwnFolders(history, roots, env, spellings);
    return { named: { read }, find: [...spellings, ...read], env: [OFF_SWITCH, history.home.variable] };
  }));
}

/** There is no network, and no key, unless the model is enabled. */
export function extractGrant(call: Omit<Call, "input">): Grant & Required<Pick<Grant, "read" | "env">> {
  const { roots } = call;
  const asksModel = modelExtractorEnabled(fileReader(roots, learningConfigPath(roots)), roots);
  const model = asksModel ? modelGrant(call) : undefined;
  const { named, find, env = [] } = combineGrants(
    transcriptsGrant(call, readsPrompts(roots) ? CLIENTS : []),
    reconcileGrant(call),
  );
  return {
    named,
    find,
    net: model ? endpoint(model.url) : [],
    env: [...model?.env ?? [], ...env],
    needsProject: true,
    read: [
      ...learningDirs(roots),
      sharedLessonsDir(roots),
      ledgerPath(roots),
      userLedgerPath(roots),
      promptChoicePath(roots),
      ...instructionPaths(roots),
      reviewConfigPath(roots),
      commentsDir(roots),
      healthHistoryDir(roots),
      learningConfigPath(roots),
      ...model?.read ?? [],
    ],
    write: [learningDir(roots, "project")],
  };
}
