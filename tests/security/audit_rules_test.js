import assert from "node:assert/strict";
import { auditText, RULES } from "../../src/security/audit/text/audit_text.ts";
import { KeywordFinder, splitKeywords } from "../../src/security/audit/text/keywords.ts";
import { code, part, phrase } from "../../src/security/audit/text/pattern.ts";
import { RULE_EXAMPLES } from "./cases/rule_examples.js";

Deno.test("every rule has an id of its own, and every id has examples", () => {
  assert.deepEqual(RULES.map(({ id }) => id).sort(), Object.keys(RULE_EXAMPLES).sort());
});

function hasKeyword({ keywords }, text) {
  let found = false;
  new KeywordFinder(splitKeywords(keywords).map((word) => [word, word])).find(
    text.toLowerCase(),
    () => found = true,
  );
  return found;
}

for (const rule of RULES) {
  Deno.test(`rule ${rule.id}`, () => {
    const { matches, passes } = RULE_EXAMPLES[rule.id];
    const levels = (text) =>
      auditText(text, "markdown").filter((it) => it.rule === rule.id).map((it) => it.level);
    assert.ok(matches.length > 0 && passes.length > 0, "it needs examples of both kinds");
    for (const text of matches) assert.ok(levels(text).includes("refuse"), `must refuse: ${text}`);
    for (const text of passes) {
      assert.ok(hasKeyword(rule, text), `is no near miss, since it has none of the keywords: ${text}`);
      assert.deepEqual(levels(text), [], `must not report: ${text}`);
    }
  });
}

Deno.test("the notation drops layout and comments, groups parts, and captures only by name", () => {
  const COLOUR = part`red|green`;
  const pattern = phrase`
    # A comment on a line of its own.
    (a|the) ${COLOUR}  # and one after a pattern
      \s(?<thing>[(#]\w+\))
    | start~3~end`;
  assert.deepEqual([...pattern.exec("the\tgreen (box)")], ["the\tgreen (box)", "(box)"]);
  assert.deepEqual(["green (box)", "start\n12end", "start1234end"].map((it) => pattern.test(it)), [
    false,
    true,
    false,
  ]);
  assert.deepEqual(["a12b", "a\nb"].map((it) => code`a~3~b`.test(it)), [true, false]);
});
