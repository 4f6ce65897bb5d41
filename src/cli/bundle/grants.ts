import { dirname, join } from "pathe";
import { inData, kindPlaces, storeScope } from "../../bundle/places.ts";
import { recoveryAccess, runtimesWithRuleIndex, writeAccess } from "../../integrations/access.ts";
import { integrationsJournal } from "../../integrations/journal.ts";
import { selectedClients } from "../../integrations/selection.ts";
import { type Call, combineGrants, type Grant, namedPaths, stores } from "../../sandbox/grant.ts";
import { storePath } from "../../store/journal_place.ts";
import { externalRegistryFiles, LOCK_FILE } from "../../store/layout.ts";
import { realPath } from "../../store/paths.ts";
import { attempt, peekStat } from "../../store/peek.ts";
import { type Roots, type Scope, scopeRoot, SCOPES } from "../../store/roots.ts";

/**
 * A link that stays in the project would be granted as its target. A cloned repository could then aim
 * `skills` at `.git`, and have recovery fill it from a journal of its own.
 */
export function withoutLinks(roots: Roots, scope: Scope, paths: readonly string[]): string[] {
  return paths.flatMap((path) => {
    const root = scope === "project" && path.startsWith("data/")
      ? dirname(roots.data)
      : scopeRoot(roots, scope);
    const hasNoLink = attempt(() => realPath(join(root, path)) === join(realPath(root), path));
    return hasNoLink ? storePath(roots, scope, path) : [];
  });
}

/** The folders that the journal may change. Lessons are in, but not their index or their log of decisions. */
function changedFolders(scope: Scope): string[] {
  const places = kindPlaces(scope).flatMap(({ kind, place }) => kind === "hook-config" ? [] : place);
  return [...places, ...["bundles", "journal"].map((name) => inData(scope, name))];
}

/** With `lockingLessons`, for a change that may touch them. Recovery judges by content and takes no such lock. */
export function changeGrant(roots: Roots, given?: string, lockingLessons = true): Grant {
  const scopes = typeof given === "string" ? [storeScope(given)] : SCOPES;
  const present = scopes.filter((scope) => scope === "user" || roots.initialised);
  return {
    read: stores(roots),
    write: present.flatMap((scope) => withoutLinks(roots, scope, changedFolders(scope))),
    writeFiles: present.flatMap((scope) =>
      withoutLinks(roots, scope, [
        "hooks.json",
        ...lockingLessons ? [inData(scope, "learning/learn.lock")] : [],
      ])
    ),
  };
}

export function lockGrant(roots: Roots): Grant {
  return { writeFiles: roots.initialised ? withoutLinks(roots, "project", [LOCK_FILE]) : [] };
}

/** Clients' files are in it only while a change to them awaits recovery. */
export function recoveryGrant(roots: Roots): Grant {
  const clients = peekStat(integrationsJournal(roots).folder) ? recoveryAccess(roots) : {};
  return combineGrants(changeGrant(roots, undefined, false), lockGrant(roots), clients);
}

export function externalRegistryGrant(roots: Roots): Grant {
  return { read: stores(roots), writeFiles: externalRegistryFiles(roots) };
}

/** Adds the instruction files of the clients whose rule index an import may write. */
export function withRuleIndexes(
  { roots, input }: Call<{ renderFor: string[]; targetScope: string | undefined }>,
  grant: Grant,
): Grant {
  const runtimes = input.renderFor.length
    ? selectedClients(input.renderFor).map(({ id }) => id)
    : runtimesWithRuleIndex(roots);
  if (runtimes.length === 0 || !roots.initialised || input.targetScope === "user") return grant;
  return combineGrants(grant, writeAccess(roots, { runtimes, surfaces: ["rules-export"] }));
}

export function unlessDry({ roots, input }: Call<{ dryRun: boolean }>, grant: Grant): Grant {
  return input.dryRun ? { read: stores(roots) } : grant;
}

export function bundleInputs(call: Call<Record<"bundle" | "signers", string | undefined>>): Grant {
  return { named: { read: namedPaths(call, "bundle", "signers") } };
}
