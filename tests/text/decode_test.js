import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fc from "fast-check";
import { openEditable } from "../../src/text/editable.ts";
import { decode } from "../../src/text/strings.ts";

const ENCODINGS = {
  "UTF-8": (text) => Buffer.from(text),
  "UTF-8 with a mark": (text) => Buffer.from(`\ufeff${text}`),
  "UTF-16 LE": (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
  "UTF-16 BE": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
};

for (const [name, save] of Object.entries(ENCODINGS)) {
  Deno.test(`a file in ${name} reads as its text, and keeps its encoding when edited`, () => {
    fc.assert(
      fc.property(fc.string({ unit: "binary" }), (rest) => {
        const text = `é\ufffd${rest}`;
        assert.equal(decode(save(text)), text);
        const file = openEditable(save(text));
        assert.deepEqual(Buffer.from(file.toBytes(`${file.text}日本`)), save(`${text}日本`));
      }),
      { seed: 1 },
    );
  });
}

Deno.test("bytes that are no valid text still open", () => {
  assert.equal(decode(Uint8Array.of(0x63, 0xe9, 0x0a)), "c\ufffd\n");
  assert.equal(decode(Uint8Array.of(0xff, 0xfe, 0x61, 0, 0x62)), "a\ufffd");
});
