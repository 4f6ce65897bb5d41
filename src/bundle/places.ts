// The fixed names of the bundle format, and where a store keeps what a bundle can hold.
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

/** The path in a store of one of keryx's own records, which a project keeps under `data/`. */
export function inData(scope: Scope, path: string): string {
  return scope === "project" ? `data/${path}` : path;
}

interface KindPlace {
  kind: Kind;
  /** The folder or file in the store. */
  place: string;
  /** What follows `place` in the path of such a file. */
  rest: RegExp;
  only?: Scope;
}

const KIND_PLACES: readonly KindPlace[] = [
  { kind: "skill", place: "skills", rest: /^\/./s },
  { kind: "skill", place: "project-skills", rest: /^\/./s, only: "project" },
  { kind: "rule", place: "rules", rest: /^\/.+\.mdc?$/is, only: "project" },
  { kind: "agent", place: "agents", rest: /^\/[^/]+\.md$/i },
  { kind: "memory-entry", place: "memory", rest: /^\/[^/]+\/[^/]+\.md$/i },
  { kind: "learned-pattern", place: "data/learning/candidates", rest: /^\/[^/]+\.json$/, only: "project" },
  { kind: "learned-pattern", place: "learning/patterns", rest: /^\/[^/]+\.json$/, only: "user" },
  { kind: "hook-config", place: "hooks.json", rest: /^$/ },
];

/** Where each kind of file is kept, in the given store or in either. */
export function kindPlaces(scope?: Scope): KindPlace[] {
  return KIND_PLACES.filter(({ only }) => !scope || !only || only === scope);
}

export function isArchiveName(path: string): boolean {
  return /\.(tar\.gz|tgz)$/i.test(path);
}

/** The ledger's id for adopted files. No bundle may bear it, or it could replace them without a conflict. */
export const ADOPTED = "adopted";
