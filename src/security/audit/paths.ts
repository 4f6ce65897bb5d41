import { join } from "pathe";
import { CLIENT_FILES } from "../../clients/files.ts";
import { META, type Roots, type Scope, scopeRoot } from "../../store/roots.ts";

/** Where an allowance goes: the project, or outside one the user store. */
export function baselineScope(roots: Roots, given: Scope | undefined): Scope {
  return given ?? (roots.initialised ? "project" : "user");
}

const STORE_FILES = ["hooks.json", "agents", "memory", "project-skills", "rules", "skills"];

/** The files and folders that `audit-harness` reads. `root` stands in for the project. */
export function harnessPaths(roots: Roots, scope: Scope, root?: string): string[] {
  const store = root ? join(root, META) : scopeRoot(roots, scope);
  const top = root ?? (scope === "user" ? roots.home : roots.project);
  return [...CLIENT_FILES.map((path) => join(top, path)), ...STORE_FILES.map((path) => join(store, path))];
}
