import { mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { invoke } from "./measure.ts";

/** Each project is `<name>.tar.gz`, which holds `<name>/`, or that folder itself. */
export async function findProjects(folder: string, dir: string): Promise<[name: string, path: string][]> {
  const projects: [string, string][] = [];
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    const name = entry.name.replace(/\.tar\.gz$/, "");
    if (entry.isDirectory()) projects.push([name, join(folder, name)]);
    else if (name !== entry.name) {
      mkdirSync(join(dir, "history", name), { recursive: true });
      await invoke({ argv: ["tar", "xzf", join(folder, entry.name), "-C", join(dir, "history", name)] });
      projects.push([name, join(dir, "history", name)]);
    }
  }
  return projects.sort();
}
