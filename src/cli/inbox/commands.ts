import { filtersAccess } from "../../integrations/filter_access.ts";
import { staleCheckAccess } from "../../learn/references/access.ts";
import { type Call, combineGrants, type Grant } from "../../sandbox/grant.ts";
import { AGENT_MARKERS } from "../../security/consent.ts";
import {
  learningDir,
  memoryDataDir,
  memoryDir,
  sharedLessonsDir,
  workspacesDir,
} from "../../store/layout.ts";
import { type Scope, SCOPES, selectScopes } from "../../store/roots.ts";
import { type Command, command, json } from "../command.ts";
import { extractGrant } from "../learn/extract_grants.ts";
import { acceptGrant, projectReviewGrant } from "../learn/grants.ts";
import { reviewGrant } from "../workspace/grants.ts";

type InboxCall = Call<{ scope: Scope | undefined; allProjects: boolean; json: boolean }>;

/** With `--all-projects`, this is the grant for the user's own items. Each project gets that of `--scope project`. */
function inboxGrant(call: InboxCall): Grant {
  const { roots, input } = call;
  const scopes = selectScopes(roots, input.allProjects ? "user" : input.scope);
  const inProject = scopes.includes("project");
  const memory = scopes.flatMap((scope) => [memoryDir(roots, scope), memoryDataDir(roots, scope)]);
  const listing = {
    needsProject: inProject,
    read: [
      ...scopes.map((scope) => learningDir(roots, scope)),
      ...memory,
      ...inProject ? [sharedLessonsDir(roots), workspacesDir(roots)] : [],
    ],
  };
  if (input.json) return inProject ? combineGrants(listing, staleCheckAccess(roots)) : listing;
  const deciding = { write: [...memory, learningDir(roots, "user")], env: AGENT_MARKERS };
  if (!inProject) return combineGrants(listing, deciding, acceptGrant(roots, "user"));
  const project = [projectReviewGrant(roots), extractGrant(call), reviewGrant(call)];
  return combineGrants(listing, deciding, ...project, filtersAccess(roots, input.scope));
}

export const commands: readonly Command[] = [
  command({
    name: "inbox",
    brief: "Decide on all that waits: lessons, memory entries and proposals",
    details:
      "At a terminal it extracts first, then shows one card at a time: a accepts, r rejects, s skips, " +
      "u undoes the last decision and q quits.\nWith --json, in a pipe or in an agent's shell it only lists.",
    examples: ["keryx inbox", "keryx inbox --all-projects", "keryx inbox --json"],
    flags: {
      allProjects: { kind: "boolean", brief: "Go through every project that you have set up" },
      scope: { brief: "Only this scope", values: SCOPES },
      json,
    },
    grant: inboxGrant,
    load: async () => (await import("./inbox.ts")).inbox,
    loadDriver: async ({ allProjects }) =>
      allProjects ? (await import("./all_projects.ts")).visitAllProjects : undefined,
  }),
];
