import assert from "node:assert/strict";
import { join } from "node:path";
import * as esbuild from "esbuild";
import { pruneImports } from "../../scripts/build/prune_imports.ts";
import { ROOT } from "../../scripts/paths.ts";
import { scratchTest } from "../support/scratch.js";

scratchTest("pruning drops an import that another leads to, and every module still runs", async (s) => {
  const ran = (name) => `(globalThis.modulesRun ??= []).push("${name}");`;
  const sources = {
    main: `import { middle } from "./middle.js"; import "./effect.js"; export default middle();`,
    middle: `import { base } from "./base.js"; ${ran("middle")} export const middle = () => base() + 1;`,
    base: `${ran("base")} export const base = () => 1;`,
    effect: ran("effect"),
  };
  for (const [name, code] of Object.entries(sources)) Deno.writeTextFileSync(join(s.dir, `${name}.js`), code);
  const { metafile } = await esbuild.build({
    absWorkingDir: ROOT,
    entryPoints: Object.keys(sources).map((name) => join(s.dir, `${name}.js`)),
    outdir: join(s.dir, "out"),
    chunkNames: "[hash]",
    bundle: true,
    splitting: true,
    minify: true,
    metafile: true,
    format: "esm",
  }).finally(() => esbuild.stop());
  const main = join(s.dir, "out/main.js");
  const countBare = () => Deno.readTextFileSync(main).match(/import"/g).length;
  assert.equal(countBare(), 2);
  pruneImports(metafile);
  assert.equal(countBare(), 1);
  assert.equal((await import(`file://${main}`)).default, 2);
  assert.deepEqual(globalThis.modulesRun.sort(), ["base", "effect", "middle"]);
});
