import assert from "node:assert/strict";
import { allCommands } from "../../src/cli/groups.ts";

Deno.test("details break a line only between sentences, since help wraps them", async () => {
  for (const { name, details = "" } of await allCommands()) {
    // Lines with a run of spaces are a table.
    const broken = details.split("\n").slice(0, -1).filter((line) => line && !/\.$| {2}/.test(line));
    assert.deepEqual(broken, [], name);
  }
});
