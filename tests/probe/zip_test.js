import assert from "node:assert/strict";
import * as fc from "fast-check";
import { zipSync } from "fflate";
import { unzip } from "../../src/probe/runbooks/zip.ts";
import { Refusal } from "../../src/refusal.ts";

const bytes = Uint8Array.from({ length: 20_000 }, (_, at) => at % 7);

/** A zip of one file whose directory declares this size. */
function declaring(size) {
  const zip = zipSync({ a: bytes });
  const view = new DataView(zip.buffer);
  view.setUint32(view.getUint32(zip.length - 6, true) + 24, size, true);
  return zip;
}

Deno.test("entries and bytes are bounded before inflating, and a false size is found out", () => {
  assert.deepEqual(unzip(declaring(bytes.length))[0].bytes, bytes);
  assert.throws(() => unzip(declaring(2 ** 31)), { reason: "archive-too-large" });
  assert.throws(() => unzip(declaring(100)), /more of a than it declares/);
  const many = Object.fromEntries(
    Array.from({ length: 2001 }, (_, n) => [n, [new Uint8Array(), { level: 0 }]]),
  );
  assert.throws(() => unzip(zipSync(many)), { reason: "archive-too-large" });
  assert.throws(() => unzip(zipSync({ link: [bytes, { os: 3, attrs: 0o120777 << 16 }] })), /a link/);
});

Deno.test("a damaged zip is refused, or gives the right bytes", () => {
  const whole = zipSync({ a: bytes });
  fc.assert(
    fc.property(fc.nat(whole.length - 1), fc.nat(255), fc.boolean(), (at, value, cut) => {
      try {
        for (const file of unzip(cut ? whole.slice(0, at) : whole.with(at, value))) {
          assert.deepEqual(file.bytes, bytes);
        }
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
    }),
    { seed: 7, numRuns: 300 },
  );
});
