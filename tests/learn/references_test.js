import assert from "node:assert/strict";
import * as fc from "fast-check";
import { noteAccess } from "../../src/learn/references/access.ts";
import { findReferences, splitReference } from "../../src/learn/references/names.ts";
import { parseTasks } from "../../src/learn/references/tasks.ts";

const named = (action) => findReferences({ trigger: "", action });

for (
  const [text, references] of [
    ["Run ./scripts/seed.sh.", ["path:scripts/seed.sh"]],
    ["See `src/db.ts:12` (and docs/), or the Makefile.", ["path:src/db.ts", "path:docs", "path:Makefile"]],
    ["Never edit `gen/**/*.ts`.", ["path:gen"]],
    ["Run `go test ./pkg/...`", ["path:pkg"]],
    ["Not /etc/passwd, ../up.txt or https://example.com/a", []],
    ["Run `pnpm run -s test:unit`, then yarn lint.", ["script:test:unit", "script:lint"]],
    ["Run `make -j4 check` and `deno task docs`", ["make:check", "deno:docs"]],
    ["Use `just fmt` or `mise run ci:all`", ["just:fmt", "mise:ci:all"]],
  ]
) Deno.test(`references in: ${text}`, () => assert.deepEqual(named(text), references));

for (
  const [file, text, tasks] of [
    ["package.json", '{"scripts": {"a": "x", "b:c": "y",}}', ["a", "b:c"]],
    ["deno.jsonc", '// tasks\n{"tasks": {"a": {"command": "x"}}}', ["a"]],
    ["Makefile", "X := 1\r\nY ::= 2\r\n.PHONY: old\r\na b: c\r\n\techo d: e\r\n# f:\r\n", [
      ".PHONY",
      "a",
      "b",
    ]],
    ["justfile", "x := '1'\nalias t := test\n[private]\n@test arg='a': b\n  echo c:\n", ["t", "test"]],
    ["mise.toml", '[tasks."ci:all"]\nrun = "x"\n[tasks.b]\n', ["ci:all", "b"]],
    ["Taskfile.yml", "tasks:\n  build:\n    cmds: [x]\n", ["build"]],
    ["pyproject.toml", '[tool.poe.tasks]\nlint = "ruff"\n', ["lint"]],
  ]
) Deno.test(`tasks of ${file}`, () => assert.deepEqual(parseTasks(file, text), tasks));

Deno.test("a grant for noting references names only files and folders of task runners", () => {
  const roots = { project: "/p", meta: "/p/.metaproject", data: "/p/.metaproject/data" };
  const { read } = noteAccess(roots);
  assert.ok(read.includes("/p/Makefile") && read.includes("/p/mise-tasks"));
  assert.deepEqual(read.filter((path) => !/^(\/[\w.-]+)+$/.test(path)), []);
});

Deno.test("no path in a lesson leads out of the project", () => {
  const text = fc.array(fc.constantFrom("..", ".", "/", "\\", "a", "C:", "`", " ", "*"), { maxLength: 12 });
  fc.assert(
    fc.property(
      text,
      (parts) =>
        named(parts.join("")).map(splitReference).every(({ name }) =>
          !/^\/|\\|:|(^|\/)\.\.(\/|$)/.test(name)
        ),
    ),
    { seed: 1, numRuns: 500 },
  );
});
