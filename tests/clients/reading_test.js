import assert from "node:assert/strict";
import { readAsClient } from "../../src/clients/reading.ts";
import { findClient } from "../../src/clients/registry.ts";

// What the real clients made of each line.
const cases = [
  ["claude", "CLAUDE.md", "Read @AGENTS.md.", true],
  ["claude", "CLAUDE.md", "Read @AGENTS.md#tests", true],
  ["claude", "CLAUDE.md", "A stray ` mark\n\n@AGENTS.md\n\nRun `make`.", true],
  ["claude", "CLAUDE.md", "Read @AGENTS.md.bak", false],
  ["gemini", "GEMINI.md", "Read @AGENTS.md now", true],
  ["gemini", "GEMINI.md", "Read @AGENTS.md.", false],
];

for (const [client, file, text, follows] of cases) {
  Deno.test(`${client} ${follows ? "follows" : "does not follow"} ${JSON.stringify(text)}`, () => {
    const files = { [file]: text, "AGENTS.md": "Team" };
    assert.equal(readAsClient(findClient(client).reads, (name) => files[name]).has("AGENTS.md"), follows);
  });
}
