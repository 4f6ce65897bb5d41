import assert from "node:assert/strict";
import { findPublished, inertText, PUBLISHED_MARKERS } from "../../src/knowledge/published_lessons.ts";
import { changeBlock } from "../../src/learn/apply/publish.ts";
import { sha256 } from "../../src/store/digest.ts";

Deno.test("published text keeps code, and loses whatever could import or comment", () => {
  for (
    const [text, expected] of [
      ["Run `pnpm add @types/node`, mail a@b.example", "Run `pnpm add @types/node`, mail a@b.example"],
      ["See @a.md, _@b.md_ and (@c.md)", "See ＠a.md, _＠b.md_ and (＠c.md)"],
      ["\\` @a.md `", "\\' ＠a.md '"],
      ["`` ` `` @a.md `", "'' ' '' ＠a.md '"],
      ["<a b='`'> @a.md `", "<a b='''> ＠a.md '"],
      ["<!\u200b-- /keryx:team-lessons -->", "<!- /keryx:team-lessons ->"],
    ]
  ) assert.equal(inertText(text), expected);
});

Deno.test("no mix of markup leaves a comment, an open span or an import", () => {
  const pieces = ["`", "@x", " ", "\\", "<", "!", "-", "--", ">", "\u200b", "*", "a"];
  let seed = 7;
  const pick = () => pieces[(seed = seed * 48271 % 2147483647) % pieces.length];
  for (let run = 0; run < 5000; run++) {
    const text = inertText(Array.from({ length: 12 }, pick).join(""));
    assert.doesNotMatch(text, /<!--|-->/);
    assert.doesNotMatch(text.replace(/`[^`]+`/g, " "), /`|(?<![a-z])@/);
  }
});

Deno.test("only a publisher's own, unchanged line is replaced", () => {
  const [mine, theirs, byHand] = ["- Old. <!-- b -->", "- Theirs. <!-- c -->", "- Written by hand."];
  const wanted = new Map(["a", "b", "c"].map((id) => [id, { id, text: `New ${id}.` }]));
  const publication = { wanted, own: new Set([sha256(mine)]), withdrawn: new Set() };
  const { body, kept } = changeBlock(publication, [byHand, mine, theirs].join("\n"), []);
  assert.deepEqual(body.split("\n"), [byHand, "- New a. <!-- a -->", "- New b. <!-- b -->", theirs]);
  assert.deepEqual(kept, [{ id: "c", text: "Theirs." }]);
});

Deno.test("a line that a formatter has wrapped, or given another bullet, is still the published lesson", () => {
  const lesson = { trigger: "When testing", action: "Pass `-tags=integration` to `go test`." };
  const entry = { id: "b", text: `${lesson.trigger}: ${lesson.action}` };
  const line = `- ${entry.text} <!-- b -->`;
  const publication = { wanted: new Map([["b", entry]]), own: new Set([sha256(line)]), withdrawn: new Set() };
  const note = "\n  A person's note.";
  for (const saved of [line.replace("-", "*"), line.replace(" to", "\n  to"), line.replace(" <", "\n  <")]) {
    assert.equal(changeBlock(publication, saved + note, []).body, saved + note);
    const retired = { ...publication, wanted: new Map(), withdrawn: new Set("b") };
    assert.equal(changeBlock(retired, saved + note, []).body, note.slice(1));
    for (const end of ["\n", "\r\n"]) {
      assert.ok(
        findPublished([`${PUBLISHED_MARKERS.open}\n${saved}\n`.replaceAll("\n", end)])(lesson),
        saved,
      );
    }
  }
});
