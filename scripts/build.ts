// Leaves the binary at dist/keryx, and at dist/keryx-deno a script that runs the same bundles under this Deno.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { shellQuote } from "../src/text/strings.ts";
import { bundle } from "./build/bundle.ts";
import { compile, FALLBACK_NOTICE, NoRuntime, V8_FLAGS } from "./build/compile.ts";
import { DIST, IN_CI } from "./paths.ts";

/** Runs a bundle under this Deno, set up as the binary is. */
export function runArguments(entry: string): string[] {
  return [
    Deno.execPath(),
    "run",
    V8_FLAGS,
    "--quiet",
    "-A",
    "--no-config",
    "--unstable-worker-options",
    entry,
  ];
}

/** Bundles the source, and returns the path of the script that runs it. */
export async function buildScript(dir: string, replace: Record<string, string> = {}): Promise<string> {
  const bundles = join(dir, "bundles");
  await bundle(bundles, replace);
  const run = runArguments(join(bundles, "main.js"));
  const script = `#!/bin/sh\nDENO_NO_UPDATE_CHECK=1 exec ${run.map(shellQuote).join(" ")} "$@"\n`;
  Deno.writeTextFileSync(join(dir, "keryx-deno"), script, { mode: 0o755 });
  return join(dir, "keryx-deno");
}

export async function build(
  dir = DIST,
  replace: Record<string, string> = {},
): Promise<"release" | "fallback"> {
  await buildScript(dir, replace);
  // Deno refuses to overwrite the script that `buildOrUseScript` may have left.
  rmSync(join(dir, "keryx"), { force: true });
  return compile(join(dir, "bundles"), join(dir, "keryx"));
}

/** For the tests and the demo, which can do without a binary: `dist/keryx` is then the script too. */
export async function buildOrUseScript(
  dir = DIST,
  replace: Record<string, string> = {},
): Promise<"release" | "fallback" | "script"> {
  try {
    return await build(dir, replace);
  } catch (error) {
    if (!(error instanceof NoRuntime) || IN_CI) throw error;
    console.error(`${error.message}\nUntil then, dist/keryx is a script that runs keryx under this Deno.`);
    Deno.copyFileSync(join(dir, "keryx-deno"), join(dir, "keryx"));
    return "script";
  }
}

if (import.meta.main) {
  if (await build() === "fallback") console.error(FALLBACK_NOTICE);
  console.log("dist/keryx");
}
