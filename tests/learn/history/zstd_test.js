import * as fc from "fast-check";
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { constants, zstdCompressSync } from "node:zlib";
import { unpackZstd } from "../../../src/learn/history/zstd.ts";
import { Refusal } from "../../../src/refusal.ts";

function unpack(bytes) {
  const path = Deno.makeTempFileSync();
  try {
    Deno.writeFileSync(path, bytes);
    using file = Deno.openSync(path);
    return Buffer.concat([...unpackZstd(file, path)]).toString();
  } finally {
    Deno.removeSync(path);
  }
}

const SKIPPABLE = Uint8Array.of(0x53, 0x2a, 0x4d, 0x18, 2, 0, 0, 0, 7, 7);
const frame = fc.record({
  text: fc.tuple(fc.string({ unit: "grapheme" }), fc.constantFrom(1, 50, 20_000)).map(([text, n]) =>
    text.repeat(n)
  ),
  checksum: fc.nat(1),
  sized: fc.nat(1),
});
const pack = ({ text, checksum, sized }) =>
  zstdCompressSync(text, {
    params: { [constants.ZSTD_c_checksumFlag]: checksum, [constants.ZSTD_c_contentSizeFlag]: sized },
  });

Deno.test("any frames unpack to what was packed", () => {
  fc.assert(
    fc.property(fc.array(frame, { maxLength: 3 }), (frames) => {
      const bytes = Buffer.concat(frames.flatMap((it) => [pack(it), SKIPPABLE]));
      assert.ok(unpack(bytes) === frames.map(({ text }) => text).join(""));
    }),
    { seed: 1, numRuns: 100 },
  );
});

Deno.test("a file that is cut off is refused", () => {
  fc.assert(
    fc.property(frame, fc.nat(), (given, at) => {
      const bytes = pack(given);
      assert.throws(() => unpack(bytes.subarray(0, 1 + at % (bytes.length - 1))), Refusal);
    }),
    { seed: 1, numRuns: 50 },
  );
});
