import * as fc from "fast-check";
import assert from "node:assert/strict";
import { BASELINE, SIGNALS } from "../../src/workspace/policy/policy.ts";
import { sealReceipt } from "../../src/workspace/receipts/chain.ts";
import { fitOverview, fitRead } from "../../src/workspace/view/fit.ts";
import { rankItems } from "../../src/workspace/view/rank.ts";
import { buildReply, receiptBody } from "../../src/workspace/view/reply.ts";
import { maxTokenCount } from "../../src/text/tokens.ts";

const access = {
  receiptId: "receipt-0a1b2c3d4e5f6a7b",
  workspaceId: "workspace-0a1b2c3d4e5f6a7b",
  title: "Payments retry",
  actor: "user:local-1000",
  at: "2026-01-01T00:00:00.000Z",
  policy: BASELINE,
};

function itemOf({ summary = "", text, section = "facts", ...fields }, n = 0) {
  const id = `fact-${n}`;
  const entry = (form) => ({
    id,
    summary,
    freshness: "fresh",
    statement: form === "full" ? summary : undefined,
  });
  return {
    id,
    section,
    mandatory: false,
    freshness: "fresh",
    signals: {},
    entry,
    content: () => text,
    ...fields,
  };
}

function printedCost(draft) {
  const reply = buildReply(access, draft, sealReceipt(receiptBody(access, draft, 4096, 12), "GENESIS"));
  return maxTokenCount(`${JSON.stringify(reply, null, 2)}\n`);
}

const rarely = fc.nat(19).map((n) => n === 19);
const items = fc.array(
  fc.record({
    summary: fc.string({ unit: "binary", maxLength: 60 }),
    section: fc.constantFrom("facts", "knowHow", "references"),
    mandatory: rarely,
    unaccepted: rarely,
  }),
  { maxLength: 80, size: "max" },
).map((list) =>
  list.map((fields, n) => itemOf({ ...fields, unaccepted: fields.unaccepted && !fields.mandatory }, n))
);

Deno.test("an overview stays within its budget and accounts for every item", () => {
  const budget = fc.record({ maxItems: fc.nat(40), maxTokens: fc.integer({ min: 320, max: 8000 }) });
  fc.assert(
    fc.property(items, budget, (all, budget) => {
      const draft = fitOverview(access, rankItems(all, BASELINE), budget);
      if (draft.code) return assert.ok(all.find(({ id }) => id === draft.requiredId).mandatory);
      const shown = draft.shown.map(({ entry }) => entry.id);
      assert.ok(printedCost(draft) <= budget.maxTokens && shown.length <= budget.maxItems);
      assert.equal(shown.length + draft.omitted.count, all.length);
      for (const { id, mandatory, unaccepted } of all) {
        if (mandatory || unaccepted) assert.equal(shown.includes(id), mandatory);
      }
      assert.ok(draft.omitted.listed.every((id) => !shown.includes(id)));
    }),
    { seed: 1, numRuns: 150 },
  );
});

Deno.test("a budget that no reply fits is refused with one that does", () => {
  const fit = (maxTokens) => fitOverview(access, [itemOf({})], { maxItems: 1, maxTokens });
  assert.throws(
    () => fit(10),
    ({ reason, hint }) => reason === "budget-too-small" && fit(+/\d+/.exec(hint)).form === "short",
  );
});

Deno.test("the pages of a read stay within the budget and add up to the text", () => {
  const text = fc.array(fc.string({ unit: "binary", maxLength: 200, size: "max" }), { maxLength: 8 });
  fc.assert(
    fc.property(
      text.map((lines) => lines.join("\n")),
      fc.integer({ min: 450, max: 3000 }),
      (text, maxTokens) => {
        let joined = "";
        for (let offset = 0; offset !== undefined;) {
          const draft = fitRead(access, itemOf({ text }), offset, { maxItems: 1, maxTokens });
          assert.ok(printedCost(draft) <= maxTokens && draft.page.content.isWellFormed());
          joined += draft.page.content;
          offset = draft.page.nextOffset;
        }
        assert.equal(joined, text);
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});

Deno.test("no policy adds an item, drops one or moves a mandatory one back", () => {
  const policy = fc.record({
    weights: fc.record(Object.fromEntries(SIGNALS.map((signal) => [signal, fc.double({ noNaN: true })]))),
    preferred: fc.array(fc.nat(100).map((n) => `fact-${n}`)),
  });
  fc.assert(
    fc.property(items, policy, (all, policy) => {
      const ranked = rankItems(all, policy);
      assert.deepEqual(new Set(ranked), new Set(all));
      assert.deepEqual(
        ranked.map(({ mandatory }) => mandatory),
        all.map(({ mandatory }) => mandatory).sort().reverse(),
      );
    }),
    { seed: 1, numRuns: 50 },
  );
});
