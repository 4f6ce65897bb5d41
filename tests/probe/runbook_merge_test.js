import assert from "node:assert/strict";
import * as fc from "fast-check";
import { caseText, listCases, newRunbook, withCase } from "../../src/probe/runbooks/cases.ts";
import { mergeRunbook } from "../../src/probe/runbooks/merge.ts";

const entry = (n) =>
  caseText({ at: n, sessionKey: "k", runId: `r${n}`, question: "Q", steps: [], conclusion: `Found ${n}.` });
const grown = (text, from, to) => from >= to ? text : grown(withCase(text, entry(from)), from + 1, to);
const EMPTY = newRunbook("disk", "Disk");
const FULL = grown(EMPTY, 0, 5);

const cases = [
  ["edits of different lines", "a\nb\nc", "A\nb\nc", "a\nb\nC", "A\nb\nC"],
  ["edits of neighbouring lines", "a\nb\n", "A\nb\n", "a\nB\n", "A\nB\n"],
  ["an insertion and a deletion", "a\nb\nc\n", "new\na\nb\nc\n", "a\nb\n", "new\na\nb\n"],
  ["the same edit, as when a save is sent twice", "a\nb\nc", "A\nb\nc", "A\nb\nC", "A\nb\nC"],
  ["a file with CRLF", "a\r\nb\r\n", "A\nb\n", "a\r\nB\r\n", "A\r\nB\r\n"],
  ["two edits of one line", "a\nb", "x\nb", "y\nb", undefined],
  ["two insertions at one place", "a\n", "a\nx\n", "a\ny\n", undefined],
  ["an edit inside what the other deleted", "a\nb\nc\nd", "a\nb\nC\nd", "a\nd", undefined],
  [
    "an edit of a case that stays",
    FULL,
    FULL.replace("Found 4", "Wrong"),
    grown(FULL, 5, 6),
    grown(FULL, 5, 6).replace("Found 4", "Wrong"),
  ],
  [
    "an edit of the case that is pushed out",
    FULL,
    FULL.replace("Found 0", "Wrong"),
    grown(FULL, 5, 6),
    undefined,
  ],
];

for (const [name, original, mine, theirs, want] of cases) {
  Deno.test(`a runbook's merge: ${name}`, () => assert.equal(mergeRunbook(original, mine, theirs), want));
}

Deno.test("an edit outside the cases merges with any number of new ones", () => {
  const edit = fc.tuple(fc.nat(), fc.boolean(), fc.constantFrom("", "A note.", "- a\n- b", "### Heading"));
  const property = fc.property(
    fc.nat(6),
    fc.nat(7),
    fc.array(edit, { minLength: 1 }),
    (had, added, edits) => {
      const original = grown(EMPTY, 0, had);
      const parts = original.split(/(<!-- hookprobe:cases -->\n(?:[^]*<!-- case:end -->\n)?)/);
      for (const [place, replaces, text] of edits) {
        const side = place % 2 * 2;
        const lines = parts[side].split("\n");
        lines.splice((place >> 1) % (lines.length - 1), Number(replaces), text);
        parts[side] = lines.join("\n");
      }
      const theirs = grown(original, had, had + added);
      const merged = mergeRunbook(original, parts.join(""), theirs);
      assert.ok(merged.startsWith(parts[0]) && merged.endsWith(parts[2]));
      assert.deepEqual(listCases(merged), listCases(theirs));
    },
  );
  fc.assert(property, { seed: 18 });
});
