import {
  baselinePaths,
  externalRegistryFiles,
  legacyExternalKeyPath,
  lessonsDir,
} from "../../store/layout.ts";
import type { Roots } from "../../store/roots.ts";
import { namedPaths, type Rows } from "../row.ts";

function skillFolders({ meta, user }: Roots): string[] {
  return [meta, user].flatMap((root) => [`${root}/skills`, `${root}/project-skills`]);
}

export const rows: Rows = {
  "skills scout": (call) => ({
    read: [
      ...skillFolders(call.roots),
      ...call.input.includeImports ? [legacyExternalKeyPath(call.roots)] : [],
    ],
    named: { write: namedPaths(call, "record").map((dir) => `${dir}/governance`) },
  }),
  "skills forget": ({ roots }) => ({
    read: [`${roots.user}/skills`, legacyExternalKeyPath(roots)],
    writeFiles: externalRegistryFiles(roots),
  }),
  "agents verify": ({ roots }) => ({
    read: [
      `${roots.meta}/agents`,
      `${roots.user}/agents`,
      ...skillFolders(roots),
      ...baselinePaths(roots),
      lessonsDir(roots, "project"),
      lessonsDir(roots, "user"),
    ],
  }),
};
