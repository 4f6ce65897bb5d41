import assert from "node:assert/strict";
import { applyGuardFlags } from "../../../src/cli/learn/guard_flags.ts";
import { loadCallParser, toCall } from "../../../src/learn/guard/call.ts";
import { matchCondition } from "../../../src/learn/guard/match.ts";

const parseCall = await loadCallParser();
const roots = { project: "/p", home: "/h", initialised: true };
const places = { projects: ["/p"], home: "/h" };

const run = (command) => ({ command });
const edit = (path) => ({ file_path: path, old_string: "a", new_string: "b" });

const CASES = [
  [{ command: 'git commit -m "wip stuff"' }, run("git commit -m 'wip stuff'"), run("git commit -m wip")],
  [{ command: `psql -c 'DROP TABLE*'` }, run('psql app -c "DROP TABLE a"'), run('psql -c "SELECT 1"')],
  [{ command: 'deploy --env="eu prod"' }, run('deploy --env="eu prod"'), run("deploy --env=eu")],
  [{ command: "make", unless: '"dry run"' }, run("make all"), run('make "dry run"')],
  [{ path: "src\\legacy\\*.cs" }, edit("/p/src/legacy/a.cs"), edit("/p/src/a.cs")],
  [{ path: ".\\gen\\" }, edit("/p/gen/a.ts"), edit("/p/src/gen.ts")],
  [{ path: "\\[id\\].tsx" }, edit("/p/app/[id].tsx"), edit("/p/app/i.tsx")],
  [{ path: "/p/vendor" }, edit("/p/vendor/a.go"), edit("/p/src/vendor/a.go")],
  [{ path: "/p-old/a.go" }, edit("/p-old/a.go"), edit("/p/a.go")],
  [{ path: "~/.ssh/config" }, edit("/h/.ssh/config"), edit("/p/.ssh/config")],
  [{ command: "cat", path: "~/.netrc" }, run("cat ~/.netrc"), run("cat .netrc")],
];

for (const [flags, wanted, other] of CASES) {
  Deno.test(`a guard matches what its flags spell: ${JSON.stringify(flags)}`, () => {
    const { condition } = applyGuardFlags(flags, {}, roots);
    const matches = (input) => {
      const call = toCall({ event: "tool-start", sessionId: "s", cwd: "/p", input }, places);
      return matchCondition(condition, parseCall(call), "") !== undefined;
    };
    assert.deepEqual([wanted, other].map(matches), [true, false]);
  });
}
