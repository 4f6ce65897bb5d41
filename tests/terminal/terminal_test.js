import assert from "node:assert/strict";
import * as fc from "fast-check";
import { StreamWrapper, wrapLines } from "../../src/terminal/wrap.ts";
import { bold, columns, escapeForeign, wrapForeign } from "../../src/terminal/output.ts";
import { decodeKeys } from "../../src/terminal/keys.ts";
import { applyKey, layOut } from "../../src/terminal/line.ts";
import { characters } from "../../src/terminal/characters.ts";
import { displayWidth, truncateToWidth } from "../../src/terminal/width.ts";

const SEEDED = { seed: 1, numRuns: 300 };
const typed = (input) => decodeKeys(input, true).keys.reduce(applyKey, { before: "", after: "", cut: "" });
const joined = (...pieces) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 60, size: "max" }).map((it) => it.join(""));

const edits = [
  ["backspace takes a whole emoji", "a👩‍👩‍👧\x7f", "a|"],
  ["left steps over an accent", "e\u0301x\x1b[D\x1b[D", "|e\u0301x"],
  ["words", "one two-three\x1bb\x1b[1;5D", "one |two-three"],
  ["cut and paste back", "one two\x17\x01\x19", "two|one "],
  ["Ctrl-K and Ctrl-U keep other lines", "a\x1b\rbcd\x02\x0b\x15", "a\n|"],
  ["a terminal's answer types nothing", "\x1b]11;rgb:aaaa/0/0\x07\x1b[0n\x1bP1$ry\x1b\\", "|"],
  ["a paste holds no control", "\x1b[200~a\x1b[Db\x03\x1b[201~", "a[Db|"],
];

for (const [name, input, want] of edits) {
  Deno.test(`editing: ${name}`, () => {
    const { before, after } = typed(input);
    assert.equal(`${before}|${after}`, want);
  });
}

const keystrokes = joined(
  "word",
  " ",
  "語",
  "😀",
  "\x1b\r",
  "\x1b[D",
  "\x1bOH",
  "\x1b[3~",
  "\x1b[200~a\rb\x1b[201~",
  "\x17",
);

Deno.test("keys are the same wherever a read ends", () => {
  return fc.assert(
    fc.property(keystrokes, fc.nat(), (input, place) => {
      const points = [...input];
      const at = place % (points.length + 1);
      const first = decodeKeys(points.slice(0, at).join(""));
      const second = decodeKeys(first.rest + points.slice(at).join(""));
      assert.deepEqual([...first.keys, ...second.keys], decodeKeys(input).keys);
    }),
    SEEDED,
  );
});

Deno.test("a laid-out line fits, loses nothing and holds the cursor", () => {
  return fc.assert(
    fc.property(keystrokes, fc.integer({ min: 4, max: 40 }), (input, width) => {
      const line = typed(input);
      const { rows, row, column } = layOut(line, width);
      assert.ok(rows.every((it) => displayWidth(it) <= width));
      assert.equal(rows.join(""), (line.before + line.after).replaceAll("\n", ""));
      assert.equal(
        displayWidth(rows.slice(0, row).join("")) + column,
        displayWidth(line.before.replaceAll("\n", "")),
      );
    }),
    SEEDED,
  );
});

Deno.test("streamed text wraps alike however it is cut, and keeps every word", () => {
  return fc.assert(
    fc.property(joined("word ", "longer-word ", "\n", "- ", "1.  ", "\x1b "), (text) => {
      const flow = new StreamWrapper(40);
      const streamed = ([...text].map((letter) => flow.push(escapeForeign(letter))).join("") + flow.end())
        .trimEnd();
      assert.equal(streamed, wrapForeign(text, 40));
      assert.ok(streamed.split("\n").every((line) => line.length <= 40));
      assert.equal(streamed.replace(/\s/g, ""), text.replaceAll("\x1b", "\\u001b").replace(/\s/g, ""));
    }),
    SEEDED,
  );
});

Deno.test("characters are found alike in pieces and whole", () => {
  const whole = (text) => Array.from(new Intl.Segmenter().segment(text), ({ segment }) => segment);
  return fc.assert(
    fc.property(
      joined("abcdefghijk", "e\u0301", "👩‍👩‍👧", "🇯🇵", "👍🏽", "語"),
      (text) => assert.deepEqual(characters(text), whole(text)),
    ),
    SEEDED,
  );
});

Deno.test("list items hang, and fenced code is not wrapped", () => {
  assert.equal(
    wrapForeign("- one two three\n```\n  one two three four\n```", 10),
    "- one two\n  three\n```\n  one two three four\n```",
  );
});

Deno.test("width counts columns, not units or styles", () => {
  const texts = ["a…", "語", "e\u0301", "👩‍👩‍👧", "🇯🇵", "❤️", "ｱ", bold("ab")];
  assert.deepEqual(texts.map(displayWidth), [2, 2, 1, 2, 2, 2, 1, 2]);
  assert.equal(columns([["語", "a"], ["abc", "b"]]), "語   a\nabc  b");
});

Deno.test("a folded text keeps a short code span whole, and wide characters within the width", () => {
  assert.deepEqual(wrapLines("then run `keryx init` here", 14), ["then run", "`keryx init`", "here"]);
  assert.deepEqual(wrapLines("日本語 日本語 語", 10), ["日本語", "日本語 語"]);
});

Deno.test("styles take no room in a wrapped line, and a control character cannot pass for one", () => {
  assert.deepEqual(wrapLines(`${bold("one")} two x`, 7), [`${bold("one")} two`, "x"]);
  assert.deepEqual(wrapLines("a\x81b", 20), ["a\\u0081b"]);
});

Deno.test("text without spaces streams, and loses no accent", () => {
  const text = `see ${"語e\u0301".repeat(30)}`;
  const flow = new StreamWrapper(20);
  const early = [...text].map((letter) => flow.push(letter)).join("");
  assert.ok(early.length > 50);
  assert.equal(early + flow.end(), `${text.normalize().replace(" ", "\n")}\n`);
});

Deno.test("a cut text fits with its ellipsis", () => {
  assert.deepEqual(["abcde", "abcdef", "語語語"].map((it) => truncateToWidth(it, 5)), [
    "abcde",
    "abcd…",
    "語語…",
  ]);
});
