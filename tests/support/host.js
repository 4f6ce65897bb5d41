import { identifyProject } from "../../src/store/identity.ts";
import { findRoots } from "../../src/store/roots.ts";
import { System } from "../../src/store/system.ts";

/** A `Host` over a scratch folder, for calling a feature without the binary. */
export function hostOf(scratch, overrides = {}) {
  const roots = findRoots(scratch.project, (name) => scratch.env[name]);
  const mounts = [scratch.project, scratch.home].map((path) => ({ path, real: path, access: "write" }));
  return {
    roots,
    project: identifyProject(roots),
    system: new System(mounts),
    env: {},
    programs: {},
    terminal: false,
    actor: "test@example.com",
    uid: Deno.uid(),
    self: ["keryx"],
    now: () => new Date(),
    ...overrides,
  };
}
