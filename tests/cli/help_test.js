import assert from "node:assert/strict";
import { stripVTControlCharacters } from "node:util";
import { allCommands, GROUPS } from "../../src/cli/groups.ts";
import { topHelp } from "../../src/cli/help.ts";

Deno.test("details break a line only between sentences, since help wraps them", async () => {
  for (const { name, details = "" } of await allCommands()) {
    // Lines with a run of spaces are a table.
    const broken = details.split("\n").slice(0, -1).filter((line) => line && !/\.$| {2}/.test(line));
    assert.deepEqual(broken, [], name);
  }
});

Deno.test("the top help leads with daily use, and lists every command once", () => {
  const help = stripVTControlCharacters(topHelp());
  const listed = [...help.matchAll(/^ {2}([a-z-]+) {2,}\S/gm)].map(([, name]) => name);
  assert.deepEqual(listed.slice(0, 3), ["remember", "inbox", "status"]);
  assert.deepEqual(listed.toSorted(), [...GROUPS.keys(), "permissions"].sort());
  assert.deepEqual(help.split("\n").filter((line) => line.length > 80), []);
});
