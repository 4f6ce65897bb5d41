import * as fc from "fast-check";
import assert from "node:assert/strict";
import { isWithin } from "../../src/store/paths.ts";
import { normalReference } from "../../src/workspace/reference.ts";
import { summarizeHead } from "../../src/workspace/view/describe.ts";
import { parseFlow, parseTaskList } from "../../src/workspace/view/tasks.ts";
import { resolve } from "node:path";

const lists = [
  [
    "each kind of bullet",
    "- [ ] a\n* [x] b\n+ [X] c\n1. [ ] d\n2) [] e",
    "todo a,done b,done c,todo d,todo e",
  ],
  ["nesting, quotes and CRLF", "\ufeff- [ ] a\r\n\t- [x] b\r\n> - [ ] c\r\n", "todo a,done b,todo c"],
  ["examples and comments", "```\n- [ ] a\n```\n<!--\n- [ ] b\n-->\n- [ ] c", "todo c"],
  ["links", "- [x](https://example.com)\n- [a] b\n- [ ]", ""],
  ["other marks", "- [/] a\n- [-] b\n- [!] c", "in-progress a,blocked c"],
  ["a blocked section", "## Blocked\n- [ ] a\n- [x] b\n## Next\n- [ ] c", "blocked a,done b,todo c"],
  [
    "subheadings in a blocked section",
    "## Blocked\n### On ops\n- [ ] a\n## Next\n- [ ] b",
    "blocked a,todo b",
  ],
  ["a title that starts with Blocked", "# Blocked users page\n## Next\n- [ ] a", "todo a"],
  [
    "blocked by its words",
    "- [ ] a (blocked)\n- [ ] Show blocked users",
    "blocked a (blocked),todo Show blocked users",
  ],
];

for (const [name, text, want] of lists) {
  Deno.test(`a task list with ${name}`, () => {
    assert.equal(parseTaskList(text).tasks.map(({ status, id }) => `${status} ${id}`).join(), want);
  });
}

Deno.test("a flow written by hand reads like a clean one", () => {
  const text = `// Ours
    {"schemaVersion": "1", "id": 7, "status": "In Progress", "tasks": [{"id": 1, "status": "Done", "title": null},]}`;
  const { id, status, tasks } = parseFlow(text);
  assert.deepEqual([id, status, tasks[0].id, tasks[0].status], ["7", "in-progress", "1", "done"]);
  assert.match(parseFlow('{"schemaVersion": 3}'), /^schemaVersion/);
});

const gists = [
  ["---\ndescription: Refund a payment\n---\n# Other", "Refund a payment"],
  ["---\ntags: [a]\n---\n\n# Retry design\n", "Retry design"],
  ['#!/usr/bin/env python\n# Copyright 2020\n"""Sends mail."""\n', "Sends mail."],
  ["import {\n  a,\n} from 'a';\n/**\n * Caps the delay.\n */\n", "Caps the delay."],
  ['package pay\n\nimport (\n\t"fmt"\n)\n\nfunc Retry() {}\nfunc Cap() {}\n', "Defines Retry, Cap"],
  ["export const CAP = 30;\n", "export const CAP = 30;"],
  ["# Licence checks fail on forks\n\nText.", "Licence checks fail on forks"],
  ["Use a cap of 30 s.\nMore.", "Use a cap of 30 s."],
];

for (const [text, want] of gists) {
  Deno.test(`the gist is "${want}"`, () => assert.equal(summarizeHead(text), want));
}

Deno.test("a reference that is let through stays in the project, and has one spelling", () => {
  const steps = fc.array(fc.constantFrom(".", "..", "", "a", "a b", "..a", "\\", "c:", "é"), {
    maxLength: 6,
  });
  return fc.assert(
    fc.property(fc.constantFrom("./", "/", ""), steps, (start, rest) => {
      let normal;
      try {
        normal = normalReference(start + rest.join("/"));
      } catch (error) {
        return assert.equal(error.reason, "invalid_reference");
      }
      assert.ok(isWithin("/project", resolve("/project", normal)));
      assert.equal(normalReference(normal), normal);
    }),
    { seed: 1, numRuns: 500 },
  );
});
