import { SURFACES } from "../../clients/client.ts";
import { readAccess, writeAccess } from "../../integrations/access.ts";
import { isFolder } from "../../integrations/selection.ts";
import { combineGrants, type Grant, stores } from "../../sandbox/grant.ts";
import type { Roots } from "../../store/roots.ts";
import { changeGrant, lockGrant } from "../bundle/grants.ts";

/** The surfaces that are made from what a source brings. */
export const KNOWLEDGE = {
  surfaces: ["rules-export", ...SURFACES.filter((surface) => isFolder({ surface }))],
};

/** Has no network and runs nothing: a fetch is a step of its own. */
export function syncGrant(roots: Roots, isReadOnly: boolean): Grant {
  const grants = isReadOnly
    ? [readAccess(roots, KNOWLEDGE)]
    : [changeGrant(roots, "project"), lockGrant(roots), writeAccess(roots, KNOWLEDGE)];
  return combineGrants({ needsProject: true, read: stores(roots) }, ...grants);
}
