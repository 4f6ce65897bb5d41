// A made-up month of work, turned into events by the code that the hook uses.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Activity } from "../../src/learn/capture/event.ts";
import { buildObservation } from "../../src/learn/capture/observation.ts";
import { DAY_MS, utcDay } from "../../src/store/days.ts";
import { parseCommandLine } from "../../src/text/shell/parse.ts";

const EVENTS_PER_SESSION = 100;
const OBSERVER = {
  key: "bench",
  parse: parseCommandLine,
  project: { identity: "0".repeat(64), identityKind: "path-hash", displayName: "app" },
  places: { projects: ["/srv/app"], home: "/home/dev" },
} as const;

export function lintOutput(n: number): string {
  const findings = [0, 1, 2].map((k) =>
    `  ${k + 1}:1  error  'name${n}' is defined but never used  rule-${(n + k) % 40}`
  );
  const tests = Array.from({ length: 30 }, (_, k) => `ok ${k + 1} - handles case ${k} of the parser`);
  return [`/srv/app/src/m${n % 200}.js`, ...findings, "", ...tests, "# pass 30", "# fail 0"].join("\n");
}

/** The calls of one session: reads, edits, a revert, a failing and a passing test, lint and a correction. */
function callsOf(n: number): Partial<Activity>[] {
  const shell = (command: string, output: string, exitCode = 0) => ({
    tool: "Bash",
    input: { command },
    output,
    exitCode,
  });
  const file_path = `/srv/app/src/m${n % 200}.js`;
  const edit = (from: string, to: string) => ({
    tool: "Edit",
    input: { file_path, old_string: from, new_string: to },
  });
  const test = `node --test test/m${n % 50}.test.js 2>&1 | tail -20`;
  return [
    { tool: "Read", input: { file_path } },
    shell(`grep -rn name${n} src`, "src/a.js:1:name"),
    shell(test, `not ok 1 - case ${n % 7}\n# fail 1`),
    edit(`a${n}`, `b${n}`),
    edit(n % 10 === 0 ? `b${n}` : `c${n}`, `a${n}`),
    shell(test, "# pass 3\n# fail 0"),
    shell("npm run lint", lintOutput(n)),
    n % 5 === 0 ? shell(`tool${n % 20} run --all`, "unknown flag: --all", 2) : shell("git status", "clean"),
    shell(`tool${n % 20} run`, "done"),
    shell(`git commit -m "change ${n}"`, `[main ${n}] change`),
  ];
}

/** Writes `days` observation files that end today. */
export function writeWindow(project: string, days: number, eventsPerDay: number): void {
  const dir = join(project, ".metaproject/data/learning/observations");
  mkdirSync(dir, { recursive: true });
  let call = 0;
  for (let ago = days - 1; ago >= 0; ago--) {
    const start = Math.floor(Date.now() / DAY_MS - ago) * DAY_MS;
    const lines: string[] = [];
    for (; lines.length < eventsPerDay; call++) {
      const activity = callsOf(Math.floor(call / 10))[call % 10]!;
      const ids = { sessionId: `s${Math.floor(call * 2 / EVENTS_PER_SESSION)}`, toolUseId: `toolu_${call}` };
      for (const event of ["tool-start", activity.exitCode ? "tool-failed" : "tool-complete"] as const) {
        lines.push(
          `${
            JSON.stringify(
              buildObservation({ ...activity, ...ids, event }, OBSERVER, new Date(start + lines.length)),
            )
          }\n`,
        );
      }
    }
    writeFileSync(join(dir, `${utcDay(new Date(start))}.jsonl`), lines.join(""));
  }
}
