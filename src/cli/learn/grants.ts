import { instructionPaths } from "../../clients/files.ts";
import { contextGrant } from "../../hooks/grants.ts";
import { lessonBlocksAccess, teamPaths } from "../../integrations/access.ts";
import { filtersAccess } from "../../integrations/filter_access.ts";
import { noteAccess, peekNotedReferences } from "../../learn/references/access.ts";
import { combineGrants, type Grant } from "../../sandbox/grant.ts";
import { AGENT_MARKERS } from "../../security/consent.ts";
import {
  agentsDir,
  captureFolders,
  learningDir,
  learnLockPath,
  lessonIndexPath,
  lessonsDir,
  projectSkillsDir,
  reviewConfigPath,
  reviewerProfilesDir,
  sharedLessonsDir,
} from "../../store/layout.ts";
import type { Roots, Scope } from "../../store/roots.ts";

/** Every lesson that a person can list. */
export function lessonPaths(roots: Roots): string[] {
  return [...contextGrant(roots).read, sharedLessonsDir(roots), lessonIndexPath(roots)];
}

/** With the observations, against which a lesson's condition is replayed. */
export function replayPaths(roots: Roots): string[] {
  return [...lessonPaths(roots), ...captureFolders(roots)];
}

/** A decision that writes only these folders. The user's own lessons can be decided outside a project. */
export function lessonDecisionGrant(roots: Roots, scope: Scope, ...write: string[]): Grant {
  return { needsProject: scope !== "user", read: lessonPaths(roots), write, env: AGENT_MARKERS };
}

/** For a listing that says which lessons agents get, which depends on what is published. */
export function listGrant(roots: Roots, scope: Scope | undefined): Grant {
  return { needsProject: scope !== "user", read: [...lessonPaths(roots), ...teamPaths(roots)] };
}

/** For a decision that changes what agents get, and so ends with `renewDelivery`. */
export function deliveryGrant(roots: Roots, scope: Scope): Grant {
  // The index of projects is in the user's folder.
  const write = [learningDir(roots, scope), learningDir(roots, "user")];
  const decision = combineGrants(lessonDecisionGrant(roots, scope, ...write), filtersAccess(roots, scope));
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
  return combineGrants(lessonDecisionGrant(roots, "project", ...write), { read: [reviewConfigPath(roots)] });
}
