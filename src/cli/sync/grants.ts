import { SURFACES } from "../../clients/client.ts";
import { readAccess, runtimesWithRuleIndex, writeAccess } from "../../integrations/access.ts";
import { isFolder } from "../../integrations/selection.ts";
import { combineGrants, type Grant, stores } from "../../sandbox/grant.ts";
import { ledgerPath, sharedCopiesPath } from "../../store/layout.ts";
import { peekStat } from "../../store/peek.ts";
import type { Roots } from "../../store/roots.ts";
import { changeGrant, lockGrant } from "../bundle/grants.ts";

/** The surfaces that are made from what a source brings. */
export const KNOWLEDGE = {
  surfaces: ["rules-export", ...SURFACES.filter((surface) => isFolder({ surface }))],
};

function hasClients(roots: Roots): boolean {
  return [ledgerPath, sharedCopiesPath].some((path) => peekStat(path(roots))) ||
    runtimesWithRuleIndex(roots).length > 0;
}

/** Has no network and runs nothing: a fetch is a step of its own. Clients' files are in it only if one is connected. */
export function syncGrant(roots: Roots, isReadOnly: boolean): Grant {
  // git's index tells litter in a skill from a committed file.
  const index = roots.git ? [`${roots.git.gitDir}/index`] : [];
  return combineGrants(
    { needsProject: true, read: [...stores(roots), ...index] },
    ...isReadOnly ? [] : [changeGrant(roots, "project"), lockGrant(roots)],
    hasClients(roots) ? (isReadOnly ? readAccess : writeAccess)(roots, KNOWLEDGE) : {},
  );
}
