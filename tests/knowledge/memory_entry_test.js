import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseEntry, renderEntry } from "../../src/knowledge/memory/entry.ts";
import { withStatus } from "../../src/knowledge/memory/status.ts";

const both = { targetHarnesses: ["codex", "cursor"], summary: "Text." };
const cases = [
  ["readers as bullets", "# T\nTarget-Harnesses:\n- codex\n- cursor\n\nText.", both],
  ["readers over two lines", "# T\nTarget-Harnesses: codex,\n  cursor\n\nText.", both],
  ["a key in camel case", "---\ntitle: T\ntargetHarnesses: [codex, cursor]\n---\nText.", both],
  ["a key in the singular", "# T\nTarget-Harness: codex, cursor\n\nText.", both],
  ["full-width punctuation", "#\u3000T\nTarget-Harnesses：codex、cursor\n\nText.", both],
  ["no-break spaces", "#\u00a0T\nTarget-Harnesses:\u00a0codex,\u00a0cursor\n\nText.", both],
  ["a status in another script", "# T\nStatus: 草稿\n", { status: "草稿" }],
  [
    "files as nested bullets",
    "# T\n## Related Scopes\n- Module:\n- Files:\n  - `a.ts`\n  - `b.ts`\n- Skills:\n  - c\n",
    { module: undefined, files: ["a.ts", "b.ts"] },
  ],
  ["bookkeeping is no summary", "# T\n## Provenance\n- Source: me\n## Tags\n- a\n", { summary: "" }],
];

const statuses = [
  ["## Status\nDeprecated", "deprecated"],
  ["## STATUS:\n\n- **Superseded** by the queue decision of May", "superseded"],
  ["### Status\nObsolete", "obsolete"],
  ["## Status: Deprecated", "deprecated"],
  ["Status\n------\nRejected", "rejected"],
  ["**Status**\n\nDraft", "draft"],
  ["Status:\nDeprecated", "deprecated"],
  ["> Status: deprecated", "deprecated"],
  ["| Key | Value |\n|---|---|\n| Status | Deprecated |", "deprecated"],
  ["## Metadata\n- Status: deprecated", "deprecated"],
  ["Status: ~~accepted~~ deprecated", "deprecated"],
  ["## Status\nThis entry is deprecated since May.", "deprecated"],
  ["## Status\n廃止", "廃止"],
  ["Status: accepted\n## Status\nDeprecated", "deprecated"],
  ["## Status\nAccepted", "accepted"],
  ["## Status\nActive", "accepted"],
  ["## Status\nHalf of the tables have been moved.", "accepted"],
  ["## Details\nStatus: Not Found", "accepted"],
  ["## Details\n```\nStatus: deprecated\n```", "accepted"],
  ["Status: accepted\n## Details\n### Status\nDeprecated calls remain.", "accepted"],
];
for (const [part, want] of statuses) {
  Deno.test(`the status of an entry with ${JSON.stringify(part)} is ${want}, until a review changes it`, () => {
    for (const eol of ["\n", "\r\n"]) {
      const text = `# T\n\n${part}\n\n## Summary\nText.\n`.replaceAll("\n", eol);
      assert.equal(parseEntry(text, "lessons").status, want);
      assert.equal(parseEntry(withStatus(text, "deprecated"), "lessons").status, "deprecated");
      if (want === "draft") assert.equal(withStatus(text, "accepted"), text.replace("Draft", "accepted"));
    }
  });
}

for (const [name, text, want] of cases) {
  Deno.test(`a memory entry: ${name}`, () => {
    const entry = parseEntry(text, "lessons");
    assert.deepEqual(Object.fromEntries(Object.keys(want).map((key) => [key, entry[key]])), want);
  });
}

Deno.test("no text in a new entry changes its headers or makes it unreadable", async () => {
  const line = fc.constantFrom(
    ...["Target-Harness: zed", "- **targetHarnesses**：zed", "source_harness: zed", "Status: accepted"],
    ...["# A", "##\u00a0B", "```", "- zed", "  zed,", "---", ""],
    ...["<<<<<<< HEAD", ">>>>>>> theirs", "```js"],
  );
  const text = fc.array(line, { maxLength: 6 }).map((lines) => lines.join("\n"));
  const provenance = { source: "test", created: new Date(0) };
  await fc.assert(
    fc.property(text, text, fc.array(line, { maxLength: 3 }), (summary, details, tags) => {
      const draft = { title: "T", type: "lesson", status: "draft", sourceHarness: "claude", provenance };
      const entry = parseEntry(renderEntry({ ...draft, summary, details, tags }), "lessons");
      assert.deepEqual([entry.status, entry.sourceHarness, entry.targetHarnesses], ["draft", "claude", null]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

Deno.test("a title keeps the # that it ends in", () => {
  const provenance = { source: "test", created: new Date(0) };
  for (const title of ["Comments start with #", "Sections start with ##", "Use C#", "#", "# #"]) {
    const text = renderEntry({ title, type: "decision", status: "accepted", provenance });
    assert.equal(parseEntry(text, "decisions").title, title);
  }
});
