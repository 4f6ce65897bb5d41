import assert from "node:assert/strict";
import * as esbuild from "esbuild";
import * as original from "pathe";
import { keepPlainPaths } from "../../scripts/build/plain_paths.ts";
import { ROOT } from "../../scripts/paths.ts";

Deno.test("the bundled pathe agrees with the library on every short path", async () => {
  const { outputFiles } = await esbuild.build({
    stdin: { contents: 'export { normalize, resolve } from "pathe";', resolveDir: ROOT },
    bundle: true,
    write: false,
    format: "esm",
    plugins: [keepPlainPaths],
  }).finally(() => esbuild.stop());
  const bundled = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  const paths = [""];
  for (const path of paths) {
    assert.equal(bundled.normalize(path), original.normalize(path), path);
    assert.equal(bundled.resolve("/x", path), original.resolve("/x", path), path);
    if (path.length < 7) paths.push(...["/", ".", "a", "C:"].map((part) => path + part));
  }
  assert.equal(bundled.normalize("/a\\b/./c"), Deno.build.os === "windows" ? "/a/b/c" : "/a\\b/c");
});
