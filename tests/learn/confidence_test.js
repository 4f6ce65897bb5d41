import assert from "node:assert/strict";
import * as fc from "fast-check";
import { applyDecay, toConfidenceLevel, updateConfidence } from "../../src/learn/confidence.ts";
import { lessonRecord } from "../support/lessons.js";

const steps = [
  ["one reinforcement takes the seed to 0.61", 0.4, "reinforcement", undefined, 0.61],
  ["a heavy reinforcement counts for more", 0.4, "reinforcement", 1.5, 0.715],
  ["no weight counts for over 1.5", 0.4, "reinforcement", 9, 0.715],
  ["a contradiction halves it", 0.61, "contradiction", 1, 0.305],
  ["weight 0 changes nothing", 0.4, "contradiction", 0, 0.4],
];

for (const [name, before, kind, weight, after] of steps) {
  Deno.test(name, () => assert.equal(updateConfidence(before, { kind, weight }), after));
}

Deno.test("levels change at 0.5 and 0.8", () => {
  assert.deepEqual([0.499, 0.5, 0.799, 0.8].map(toConfidenceLevel), ["low", "medium", "medium", "high"]);
});

Deno.test("decay counts whole days, however often it runs", async () => {
  const start = Date.UTC(2026, 0, 1, 12);
  const lesson = lessonRecord({ confidence: 0.9, updatedAt: new Date(start).toISOString() });
  const after = (record, hours) => applyDecay(record, new Date(start + hours * 3_600_000));
  assert.equal(after(lesson, 23), lesson);
  await fc.assert(
    fc.property(fc.array(fc.nat(2000), { minLength: 1 }), (hours) => {
      const { confidence } = hours.reduce(after, lesson);
      assert.ok(Math.abs(confidence - 0.9 * 0.98 ** Math.floor(Math.max(...hours) / 24)) < 1e-9);
    }),
    { seed: 1 },
  );
});
