import * as fc from "fast-check";
import assert from "node:assert/strict";
import { inertLine } from "../../src/text/markdown.ts";
import { parseEntry, renderEntry } from "../../src/knowledge/memory/entry.ts";
import { commentMarkers, readRegion, removeRegion, setRegion } from "../../src/text/regions.ts";

const [rules, other] = [commentMarkers("rules"), commentMarkers("other")];
const pieces = (...choices) =>
  fc.array(fc.constantFrom(...choices), { maxLength: 10 }).map((parts) => parts.join(""));

Deno.test("setting blocks and removing them, in either order, gives back the text", async () => {
  const text = fc.tuple(fc.constantFrom("", "\ufeff"), pieces("word", " ", "\n", "\r\n", "```", "# é")).map((
    p,
  ) => p.join(""));
  await fc.assert(
    fc.property(text, fc.boolean(), (original, swap) => {
      const once = setRegion(original, rules, "one\ntwo", "f");
      assert.equal(setRegion(setRegion(once, rules, "changed", "f"), rules, "one\ntwo", "f"), once);
      const both = setRegion(once, other, "three", "f");
      assert.equal(readRegion(both, rules, "f"), "one\ntwo");
      const [first, second] = swap ? [other, rules] : [rules, other];
      assert.equal(removeRegion(removeRegion(both, first, "f"), second, "f"), original);
    }),
    { seed: 6, numRuns: 1000 },
  );
});

Deno.test("a lone or doubled marker is refused with its line, and a fenced one is text", () => {
  const { open, close } = rules;
  for (
    const [lines, line] of [[["a", open], 2], [[close], 1], [[open, open, close], 2], [[
      open,
      close,
      open,
      close,
    ], 3]]
  ) {
    const message = new RegExp(`^f, line ${line}:`);
    assert.throws(() => setRegion(lines.join("\n"), rules, "x", "f"), {
      reason: "managed-block-invalid",
      message,
    });
  }
  const fenced = `~~~\n${open}\nexample\n${close}\n~~~\n`;
  assert.equal(setRegion(fenced, rules, "x", "f"), `${fenced}\n${open}\nx\n${close}\n`);
});

Deno.test("an inert line holds no comment marker, code span or import", async () => {
  const text = pieces("<", "!", "-", "--", ">", "\n", "@", "a", " ", "`", "\u200b", rules.close);
  await fc.assert(fc.property(text, (text) => !/<!--|--!?>|`|\n|(^|\W)@/.test(inertLine(text, 200))), {
    seed: 7,
    numRuns: 1000,
  });
});

Deno.test("no text in a memory entry can change its headers", async () => {
  const text = pieces(
    "\n",
    "\r",
    "```",
    "~~~~",
    "## ",
    "x",
    "Source-Harness: zed",
    "- Target_Harnesses: zed",
    "Status: accepted",
    "---",
  );
  await fc.assert(
    fc.property(text, text, text, (summary, details, tag) => {
      const provenance = { source: "test", created: new Date(0) };
      const draft = {
        title: `T${tag}`,
        type: "lesson",
        status: "draft",
        sourceHarness: "codex",
        tags: [tag],
        module: tag,
      };
      const { status, sourceHarness, targetHarnesses } = parseEntry(
        renderEntry({ ...draft, summary, details, provenance }),
        "",
      );
      assert.deepEqual([status, sourceHarness, targetHarnesses], ["draft", "codex", null]);
    }),
    { seed: 8, numRuns: 1000 },
  );
});
