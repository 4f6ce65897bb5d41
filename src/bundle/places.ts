// The fixed names of the bundle format.
import type { Scope } from "../store/roots.ts";

export const MANIFEST = "bundle.json";
export const SIGNATURE = "bundle.json.sig";
export const GITATTRIBUTES = ".gitattributes";

export const KINDS = ["skill", "rule", "agent", "learned-pattern", "memory-entry", "hook-config"] as const;
export type Kind = typeof KINDS[number];

export const BUNDLE_SCOPES = ["project", "team", "user"] as const;
export type BundleScope = typeof BUNDLE_SCOPES[number];

/** `team` is a label on the project's own tree. */
export function storeScope(scope: string): Scope {
  return scope === "user" ? "user" : "project";
}

export function isArchiveName(path: string): boolean {
  return /\.(tar\.gz|tgz)$/i.test(path);
}

/** The ledger's id for adopted files. No bundle may bear it, or it could replace them without a conflict. */
export const ADOPTED = "adopted";
