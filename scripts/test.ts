// Builds, runs every test against the binary, then end-to-end tests again on the same bundles under this Deno.
// Arguments name the test files or folders to run instead of all; their end-to-end tests all run twice.
import { existsSync, rmSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { buildOrUseScript } from "./build.ts";
import { FALLBACK_NOTICE } from "./build/compile.ts";
import { DIST, ROOT } from "./paths.ts";

/**
 * The whole end-to-end suite twice would take CI past 20 minutes. These start every command and hook, and use
 * what differs between runtimes: permissions, locks, signals, terminals, servers, streams, file watches and
 * signatures.
 */
const ON_BOTH_RUNTIMES = [
  "sandbox/grants",
  "project/command_line",
  "capture/hook",
  "lessons/context",
  "lessons/guard",
  "bundle/round_trip",
  "bundle/recovery",
  "bundle/signing",
  "memory/mcp",
  "memory/live_search",
  "shell/terminal",
  "probe/webhooks",
].map((name) => `tests/e2e/${name}_test.js`);

const total = { passed: 0, failed: 0, skipped: 0 };

async function runTests(program: string, paths: string[]): Promise<void> {
  console.log(`\nTesting dist/${program}`);
  const report = join(DIST, "junit.xml");
  rmSync(report, { force: true });
  const { success } = await new Deno.Command(Deno.execPath(), {
    args: ["test", "-A", "--no-check", "--parallel", `--junit-path=${report}`, ...paths],
    cwd: ROOT,
    env: { KERYX_UNDER_TEST: join(DIST, program) },
    stdin: "null",
  }).spawn().status;
  const xml = existsSync(report) ? Deno.readTextFileSync(report) : "";
  const occurrences = (tag: string) => xml.match(new RegExp(`<(${tag})[ />]`, "g"))?.length ?? 0;
  const [failed, skipped] = [occurrences("failure|error"), occurrences("skipped")];
  total.passed += occurrences("testcase") - failed - skipped;
  total.skipped += skipped;
  // A file that does not load, or a crash of the runner, fails no test case but must still count.
  total.failed += success ? 0 : Math.max(failed, 1);
}

const built = await buildOrUseScript();
if (built === "fallback") console.error(FALLBACK_NOTICE);
const paths = Deno.args.length ? Deno.args.map((path) => relative(ROOT, resolve(path))) : ["tests"];
const endToEnd = paths.flatMap((path) => path === "tests" ? ON_BOTH_RUNTIMES : path)
  .filter((path) => path.startsWith("tests/e2e"));
await runTests("keryx", paths);
if (endToEnd.length && built !== "script") await runTests("keryx-deno", endToEnd);
console.log(
  `${total.passed} passed, ${total.failed} failed${total.skipped ? `, ${total.skipped} skipped` : ""}`,
);
Deno.exit(total.failed ? 1 : 0);
