import assert from "node:assert/strict";
import { addBullet } from "../../src/knowledge/project_skills.ts";

const cases = [
  ["a closed fence", "## Rules\n```\nmake\n```\n", "## Rules\n```\nmake\n```\n\n- New.\n"],
  ["an open fence in the section", "## Rules\n```sh\nmake\n", "## Rules\n```sh\nmake\n```\n\n- New.\n"],
  [
    "an open fence that holds a list",
    "## Rules\r\n~~~~\r\n- a",
    "## Rules\r\n~~~~\r\n- a\r\n~~~~\r\n\r\n- New.",
  ],
  ["an open fence and no section", "# T\n```\nmake", "# T\n```\nmake\n```\n\n## Rules\n\n- New.\n"],
  ["an open fence further down", "## Rules\n- a\n## B\n```\n", "## Rules\n- a\n- New.\n## B\n```\n"],
];

for (const [name, before, after] of cases) {
  Deno.test(`a bullet is added once, outside code: ${name}`, () => {
    assert.equal(addBullet(before, "Rules", "New."), after);
    assert.equal(addBullet(after, "Rules", "New."), after);
  });
}
