import { modelGrant } from "../../agent/providers/settings.ts";
import type { Client } from "../../clients/client.ts";
import { instructionPaths } from "../../clients/files.ts";
import { HISTORY_VARIABLES, historyDirs } from "../../clients/history.ts";
import { CLIENTS } from "../../clients/registry.ts";
import { contextGrant } from "../../hooks/grants.ts";
import { lessonBlocksAccess, teamPaths } from "../../integrations/access.ts";
import { filtersAccess } from "../../integrations/filter_access.ts";
import { isSwitchedOff, OFF_SWITCH } from "../../learn/capture/settings.ts";
import { findOwnFolders } from "../../learn/history/own_folders.ts";
import { findProjectSpellings } from "../../learn/history/spellings.ts";
import { modelExtractorEnabled } from "../../learn/model/config.ts";
import { promptsEnabled } from "../../learn/prompts/choice.ts";
import { noteAccess, peekNotedReferences } from "../../learn/references/access.ts";
import { type Call, combineGrants, endpoint, type Grant } from "../../sandbox/grant.ts";
import { resolveGrant } from "../../sandbox/resolve.ts";
import { AGENT_MARKERS } from "../../security/consent.ts";
import {
  agentsDir,
  captureFolders,
  commentsDir,
  healthHistoryDir,
  learningConfigPath,
  learningDir,
  learnLockPath,
  ledgerPath,
  lessonIndexPath,
  lessonsDir,
  observationsDir,
  projectSkillsDir,
  promptChoicePath,
  reviewConfigPath,
  reviewerProfilesDir,
  sharedLessonsDir,
  userLedgerPath,
} from "../../store/layout.ts";
import { peekStat } from "../../store/peek.ts";
import type { Roots, Scope } from "../../store/roots.ts";
import { System } from "../../store/system.ts";

/** Every lesson that a person can list. */
export function listGrant(roots: Roots): string[] {
  return [...contextGrant(roots).read, sharedLessonsDir(roots), lessonIndexPath(roots)];
}

/** With the observations, against which a lesson's condition is replayed. */
export function replayGrant(roots: Roots): string[] {
  return [...listGrant(roots), ...captureFolders(roots)];
}

/** A decision that writes only these folders. The user's own lessons can be decided outside a project. */
export function lessonDecisionGrant(roots: Roots, scope: Scope | undefined, ...write: string[]): Grant {
  return { needsProject: scope !== "user", read: listGrant(roots), write, env: AGENT_MARKERS };
}

/** For a listing that says which lessons agents get, which depends on what is published. */
export function standingGrant(roots: Roots, scope: Scope | undefined): Grant {
  return { needsProject: scope !== "user", read: [...listGrant(roots), ...teamPaths(roots)] };
}

/** For a decision that changes what agents get, and so ends with `renewDelivery`. */
export function deliveryGrant(roots: Roots, scope: Scope): Grant {
  const decision = combineGrants(
    lessonDecisionGrant(roots, scope, ...withProjectIndex(roots, scope)),
    filtersAccess(roots, scope),
  );
  return roots.initialised ? combineGrants(decision, lessonBlocksAccess(roots)) : decision;
}

/** For every way to accept a lesson. `typed` is its text, if that is on the command line. */
export function acceptGrant(roots: Roots, scope: Scope, typed?: string): Grant {
  const grant = deliveryGrant(roots, scope);
  if (scope === "user" || !roots.initialised) return grant;
  return combineGrants(grant, { read: instructionPaths(roots) }, noteAccess(roots, typed));
}

/** For a review of the project, where a lesson that names something gone can be edited or retired. */
export function projectReviewGrant(roots: Roots): Grant {
  const mayAsk = peekNotedReferences(roots).length > 0;
  return combineGrants(acceptGrant(roots, "project"), mayAsk ? withdrawalGrant(roots, "project") : {});
}

/** For a decision that takes a wording out of the files that it was copied to. */
export function withdrawalGrant(roots: Roots, scope: Scope): Grant {
  const write = [projectSkillsDir, reviewerProfilesDir, agentsDir].map((dir) => dir(roots));
  return combineGrants(deliveryGrant(roots, scope), { write });
}

/** For adding project candidates. The log of decisions can only be read. */
export function offerGrant(roots: Roots): Grant {
  if (!roots.initialised) return {};
  return {
    read: [learningDir(roots, "project"), sharedLessonsDir(roots)],
    write: [lessonsDir(roots, "project")],
    writeFiles: [learnLockPath(roots, "project")],
  };
}

/** For a command that copies a lesson into a tracked file, where no reviewer's login may go. */
export function copyGrant(roots: Roots, ...write: string[]): Grant {
  return {
    ...lessonDecisionGrant(roots, "project", ...write),
    read: [...listGrant(roots), reviewConfigPath(roots)],
  };
}

/** With the user's folder, where the index is. */
export function withProjectIndex(roots: Roots, scope: Scope = "project"): string[] {
  return [learningDir(roots, scope), learningDir(roots, "user")];
}

/** What extraction needs beside observations. There is no network, and no key, unless the model is enabled. */
function otherSourcesGrant(
  call: Omit<Call, "input">,
): Required<Pick<Grant, "read" | "net" | "env">> {
  const { roots } = call;
  const read = [
    reviewConfigPath(roots),
    commentsDir(roots),
    healthHistoryDir(roots),
    learningConfigPath(roots),
  ];
  const system = new System(resolveGrant({ read: [learningConfigPath(roots)] }, roots, {}).mounts);
  if (!modelExtractorEnabled(system, roots)) return { read, net: [], env: [] };
  const model = modelGrant(call);
  return { read: [...read, ...model.read], net: endpoint(model.url), env: model.env };
}

export function learningDirs(roots: Roots): string[] {
  return [learningDir(roots, "project"), learningDir(roots, "user")];
}

/** Whether the person has opted in to having their prompts read, as the launcher sees it. */
export function readsPrompts(roots: Roots): boolean {
  const system = new System(resolveGrant({ read: [promptChoicePath(roots)] }, roots, {}).mounts);
  return promptsEnabled({ system, roots });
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

export function extractGrant(
  call: Omit<Call, "input">,
): Grant & Required<Pick<Grant, "read" | "env">> {
  const { roots } = call;
  const sources = otherSourcesGrant(call);
  const { named, find, env = [] } = combineGrants(
    transcriptsGrant(call, readsPrompts(roots) ? CLIENTS : []),
    reconcileGrant(call),
  );
  return {
    ...sources,
    named,
    find,
    env: [...sources.env, ...env],
    needsProject: true,
    read: [
      ...learningDirs(roots),
      sharedLessonsDir(roots),
      ledgerPath(roots),
      userLedgerPath(roots),
      promptChoicePath(roots),
      ...instructionPaths(roots),
      ...sources.read,
    ],
    write: [learningDir(roots, "project")],
  };
}
