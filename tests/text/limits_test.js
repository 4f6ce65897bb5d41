import * as fc from "fast-check";
import assert from "node:assert/strict";
import { parseToml } from "../../src/integrations/files/toml.ts";
import { readReport } from "../../src/learn/health/formats.ts";
import { parseLooseJson } from "../../src/store/config.ts";
import { parseJson } from "../../src/store/jsonl.ts";
import { isJsonTooDeep, isTooDeep, MAX_DEPTH } from "../../src/text/limits.ts";

Deno.test("JSON's depth is the same measured before parsing as after, whatever its strings hold", async () => {
  const text = fc.string({ unit: fc.constantFrom(...'[]{}"\\/*a\n'), maxLength: 30 });
  await fc.assert(
    fc.property(fc.integer({ min: MAX_DEPTH - 3, max: MAX_DEPTH + 3 }), text, (depth, words) => {
      let value = words;
      for (let at = 0; at < depth; at++) value = at % 2 ? [words, value] : { [words]: value };
      assert.equal(isJsonTooDeep(JSON.stringify(value)), depth > MAX_DEPTH);
      assert.equal(isTooDeep(value), depth > MAX_DEPTH);
    }),
    { seed: 14 },
  );
});

Deno.test("brackets in a comment do not count", () => {
  const brackets = "[".repeat(300);
  assert.deepEqual(parseLooseJson(`// ${brackets} "\n/* ${brackets} */ [1]`), { value: [1] });
});

Deno.test("every parser refuses deep nesting in words, without overflowing", () => {
  const deep = /nested more than 200 levels deep/;
  for (const n of [300, 100_000]) {
    assert.throws(() => parseJson("[".repeat(n) + "]".repeat(n)), deep);
    assert.match(parseLooseJson('{"a":'.repeat(n)).error, deep);
    assert.match(parseLooseJson(`"torn\n${"[".repeat(n)}`).error, /line 1/);
    assert.throws(() => parseToml(`a = ${"[".repeat(n)}${"]".repeat(n)}`, "c.toml"), /c\.toml.*nested/);
    assert.throws(() => parseToml(`${"a.".repeat(n)}a = 1`, "c.toml"), deep);
    assert.throws(() => readReport("<testsuite>".repeat(n) + "</testsuite>".repeat(n), "r", 0), deep);
    assert.throws(() => readReport("[".repeat(n), "r", 0), deep);
  }
});
