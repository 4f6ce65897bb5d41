import * as esbuild from "esbuild";
import { rmSync } from "node:fs";
import { resolve } from "node:path";
import * as hookTables from "../../src/clients/hook_tables.ts";
import { ROOT } from "../paths.ts";
import { bundleConsole } from "./console.ts";
import { keepPlainPaths } from "./plain_paths.ts";
import { pruneImports } from "./prune_imports.ts";
import { trimLibraries } from "./trim_libraries.ts";

/**
 * Libraries read the environment as they load, which a worker may not do. In the bundles they see an empty
 * one, and keryx hands them their settings as arguments. They see no `process` at all, since a mere `typeof` of it
 * makes Deno 2 load Node's modules.
 */
const EMPTY_ENVIRONMENT = { "process.env": "{}", "process": "undefined", "globalThis.process": "undefined" };

/** For libraries that cannot run in a worker, or are large or slow to load and barely used. */
const STAND_INS = {
  "@secretlint/profiler": "./scripts/build/no_profiler.ts",
  "tweetnacl": "./scripts/build/sha512_for_bcrypt.ts",
  "node:path": "./scripts/build/path_for_secretlint.ts",
};

/** Each hook is bundled by itself: loading it as twenty shared chunks took longer than running it. */
const HOOKS = {
  observe_hook: "src/hooks/observe.ts",
  context_hook: "src/hooks/context.ts",
  guard_hook: "src/hooks/guard.ts",
};
const COMMANDS = { launch: "src/cli/launch.ts", worker: "src/cli/worker.ts" };

/** What is loaded by a computed name, which `deno compile` cannot follow. */
export const ENTRY_FILES = Object.keys({ ...HOOKS, ...COMMANDS }).map((name) => `${name}.js`);

/** With these tables as data, the hooks need nothing of the clients' registry. */
const tablesAsData: esbuild.Plugin = {
  name: "tables-as-data",
  setup(build) {
    build.onLoad(
      { filter: /clients[\\/]hook_tables\.ts$/ },
      () => ({ contents: JSON.stringify(hookTables), loader: "json" }),
    );
  },
};

/** The hooks load these on demand, and share one copy of each with the commands. */
const LIBRARIES_APART = { unbash: "unbash", picomatch: "picomatch/posix.js" };
const librariesApart: esbuild.Plugin = {
  name: "libraries-apart",
  setup(build) {
    for (const name of Object.keys(LIBRARIES_APART)) {
      build.onResolve(
        { filter: new RegExp(`^${name}(/|$)`) },
        () => ({ path: `./${name}.js`, external: true }),
      );
    }
  },
};

/**
 * Bundles the source into `main.js`, the `ENTRY_FILES` and lazily loaded chunks. `replace` swaps source files,
 * by their path in the repository, which is how tests build a variant that the binary never contains.
 */
export async function bundle(
  outdir: string,
  replace: Record<string, string> = {},
): Promise<esbuild.Metafile> {
  rmSync(outdir, { recursive: true, force: true });
  const swap: esbuild.Plugin = {
    name: "swap",
    setup(build) {
      for (const [from, to] of Object.entries(replace)) {
        const filter = new RegExp(`${from.replaceAll(".", "\\.")}$`);
        build.onLoad({ filter }, () => ({ contents: `export * from ${JSON.stringify(resolve(ROOT, to))};` }));
      }
    },
  };
  const shared = {
    absWorkingDir: ROOT,
    outdir,
    bundle: true,
    splitting: true,
    metafile: true,
    format: "esm",
    // The node platform would pull in CommonJS shims that read the environment.
    platform: "browser",
    target: "es2022",
    minify: true,
    legalComments: "none",
    external: ["node:*"],
    alias: STAND_INS,
    define: EMPTY_ENVIRONMENT,
    plugins: [swap, trimLibraries, keepPlainPaths, librariesApart],
    logLevel: "warning",
  } satisfies esbuild.BuildOptions;
  try {
    const apart = await Promise.all([
      esbuild.build({ ...shared, entryPoints: { main: "src/main.ts" } }),
      ...Object.entries(HOOKS).map(([name, source]) =>
        esbuild.build({
          ...shared,
          entryPoints: { [name]: source },
          plugins: [tablesAsData, ...shared.plugins],
        })
      ),
      esbuild.build({ ...shared, entryPoints: LIBRARIES_APART, splitting: false, plugins: [] }),
    ]);
    const webConsole = await bundleConsole();
    const { metafile } = await esbuild.build({
      ...shared,
      entryPoints: COMMANDS,
      // The fallback runtime hashes every byte of these at each start, of a hook too.
      charset: "utf8",
      chunkNames: "[hash]",
      plugins: [webConsole.plugin, ...shared.plugins],
    });
    pruneImports(metafile);
    for (const build of [...apart, webConsole]) Object.assign(metafile.outputs, build.metafile.outputs);
    return metafile;
  } finally {
    await esbuild.stop();
  }
}
