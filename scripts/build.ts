// Leaves the binary at dist/keryx, and at dist/keryx-deno a script that runs the same bundles under this Deno.
import { join } from "node:path";
import { shellQuote } from "../src/text/strings.ts";
import { bundle } from "./build/bundle.ts";
import { compile, FALLBACK_NOTICE, V8_FLAGS } from "./build/compile.ts";
import { DIST } from "./paths.ts";

export async function build(
  dir = DIST,
  replace: Record<string, string> = {},
): Promise<"release" | "fallback"> {
  const bundles = join(dir, "bundles");
  await bundle(bundles, replace);
  const run = [
    Deno.execPath(),
    "run",
    V8_FLAGS,
    "--quiet",
    "-A",
    "--no-config",
    "--unstable-worker-options",
    join(bundles, "main.js"),
  ];
  const script = `#!/bin/sh\nDENO_NO_UPDATE_CHECK=1 exec ${run.map(shellQuote).join(" ")} "$@"\n`;
  Deno.writeTextFileSync(join(dir, "keryx-deno"), script, { mode: 0o755 });
  return compile(bundles, join(dir, "keryx"));
}

if (import.meta.main) {
  if (await build() === "fallback") console.error(FALLBACK_NOTICE);
  console.log("dist/keryx");
}
