import assert from "node:assert/strict";
import * as fc from "fast-check";
import { zipSync } from "fflate";
import { unzip } from "../../src/probe/runbooks/zip.ts";
import { Refusal } from "../../src/refusal.ts";

const bytes = Uint8Array.from({ length: 20_000 }, (_, at) => at % 7);

/** A zip of one file that declares this size. */
function declaring(size) {
  const zip = zipSync({ a: bytes });
  const view = new DataView(zip.buffer);
  view.setUint32(view.getUint32(zip.length - 6, true) + 24, size, true);
  view.setUint32(22, size, true);
  return zip;
}

Deno.test("entries and bytes are bounded before inflating, and a false size is found out", async () => {
  assert.deepEqual((await unzip(declaring(bytes.length)))[0].bytes, bytes);
  await assert.rejects(() => unzip(declaring(2 ** 31)), { reason: "archive-too-large" });
  await assert.rejects(() => unzip(declaring(100)), {
    reason: "archive-invalid",
    message: /at a: Invalid uncompressed size/,
  });
  const many = Object.fromEntries(
    Array.from({ length: 2001 }, (_, n) => [n, [new Uint8Array(), { level: 0 }]]),
  );
  await assert.rejects(() => unzip(zipSync(many)), { reason: "archive-too-large" });
  await assert.rejects(() => unzip(zipSync({ link: [bytes, { os: 3, attrs: 0o120777 << 16 }] })), /a link/);
});

Deno.test("a damaged zip is refused, or gives the right bytes", async () => {
  const whole = zipSync({ a: bytes });
  await fc.assert(
    fc.asyncProperty(fc.nat(whole.length - 1), fc.nat(255), fc.boolean(), async (at, value, cut) => {
      try {
        for (const file of await unzip(cut ? whole.slice(0, at) : whole.with(at, value))) {
          assert.deepEqual(file.bytes, bytes);
        }
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
      }
    }),
    { seed: 7, numRuns: 300 },
  );
});

Deno.test("a wrong checksum, encryption and another compression method are refused", async () => {
  // Each field's offset in the entry's own header. In the directory it is two bytes later.
  for (
    const [offset, message] of [[14, /at a: Invalid CRC/i], [6, /encrypted/], [8, /not packed with deflate/]]
  ) {
    const zip = zipSync({ a: bytes });
    zip[offset] ^= 1;
    zip[new DataView(zip.buffer).getUint32(zip.length - 6, true) + offset + 2] ^= 1;
    await assert.rejects(unzip(zip), { reason: "archive-invalid", message });
  }
});

Deno.test("names are UTF-8 with either slash, folders are left out, and the executable bit is kept", async () => {
  const zip = zipSync({
    "docs/": new Uint8Array(),
    "docs\\é.md": bytes,
    run: [bytes, { os: 3, attrs: 0o100755 << 16 }],
  });
  const files = await unzip(zip);
  assert.deepEqual(files.map(({ path, executable }) => [path, executable]), [["docs/é.md", false], [
    "run",
    true,
  ]]);
});
