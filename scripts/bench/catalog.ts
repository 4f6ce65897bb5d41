// What the benchmarks on the public catalog share: its files, the baseline B, and the peer `skills`.
import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../paths.ts";
import { condaTool, npmTool } from "../tools.ts";
import { type Contender, invoke, NODE_START } from "./measure.ts";

const CATALOG = join(Deno.env.get("KERYX_SHARED") ?? join(ROOT, "../shared"), "data/catalog/catalog.tar.gz");
export const SHELVES = ["skills", "rules", "agents"];

/** Unpacks the catalog as `catalog` in `dir`. Undefined, said aloud, if it is not on this machine. */
export async function unpackCatalog(dir: string): Promise<string | undefined> {
  if (!existsSync(CATALOG)) {
    console.warn(`SKIPPED: the catalog figures, since ${CATALOG} is absent`);
    return undefined;
  }
  const catalog = join(dir, "catalog");
  mkdirSync(catalog);
  await invoke({ argv: ["tar", "xzf", CATALOG, "-C", catalog] });
  return catalog;
}

/** A place to run in, with a home folder of its own and the peers' telemetry off. */
export function placeIn(dir: string) {
  const [cwd, home] = [join(dir, "target"), join(dir, "home")];
  const env = { HOME: home, DO_NOT_TRACK: "1", DISABLE_TELEMETRY: "1", CI: "1" };
  const run = (...argv: string[]) => invoke({ argv, cwd, env });
  return {
    /** Starts each round from an empty project, and the commands in `setUp`. */
    installer: (argv: string[], setUp: string[][] = []) => ({
      async prepare() {
        for (const path of [cwd, home]) rmSync(path, { recursive: true, force: true });
        for (const path of [join(cwd, ".metaproject"), home]) mkdirSync(path, { recursive: true });
        for (const words of setUp) await run(...words);
        // Else whoever flushes first pays for what the others wrote.
        await invoke({ argv: ["sync"] });
      },
      run: () => run(...argv),
    }),
    run,
    env,
  };
}

/** The two contenders whose times add up to B. */
export function partsOfB(catalog: string): Record<"tar" | "node", Contender> {
  const argv = ["tar", "czf", join(catalog, "../plain.tar.gz"), ...SHELVES];
  return { node: NODE_START, tar: { run: () => invoke({ argv, cwd: catalog }) } };
}

export function againstB({ tar, node }: Record<"tar" | "node", number>) {
  return { against: "B, `tar czf` + `node -e 0`", baseline: tar + node, unit: "ms" };
}

/** The command line with which `skills` copies all the skills of a source for Claude Code. */
export async function skillsAdd(source: string): Promise<string[]> {
  // It needs a later Node than the rest of the project does.
  const program = [await condaTool("nodejs=22", "node"), await npmTool("skills@1.7.4", "skills")];
  return [...program, "add", source, "--skill", "*", "--agent", "claude-code", "--copy", "--yes"];
}
