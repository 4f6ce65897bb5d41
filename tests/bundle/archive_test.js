import * as fc from "fast-check";
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { gunzipSync, gzipSync } from "node:zlib";
import { readArchive } from "../../src/bundle/format/archive_read.ts";
import { packArchive } from "../../src/bundle/format/archive_write.ts";
import { isJunkFile, pathEscapeProblem } from "../../src/bundle/format/paths.ts";
import { Refusal } from "../../src/refusal.ts";
import { tarball } from "../support/bundles.js";

const SEEDED = { seed: 4, numRuns: 150 };
const test = (name, fn) => Deno.test({ name, fn, sanitizeOps: false, sanitizeResources: false });
const outcomeOf = (bytes) =>
  readArchive(new Uint8Array(bytes)).catch((error) =>
    error instanceof Refusal ? error.reason : Promise.reject(error)
  );
const many = (length, name, header) => Array.from({ length }, (_, n) => [`${name}${n}`, "", header]);

const name = fc.string({ unit: "grapheme", minLength: 1, maxLength: 60, size: "max" });
const files = fc.array(
  fc.record({
    path: fc.array(name, { minLength: 1, maxLength: 4 }).map((steps) => `skills/${steps.join("/")}`).filter((
      path,
    ) => !pathEscapeProblem(path) && !isJunkFile(path)),
    bytes: fc.uint8Array({ maxLength: 1100, size: "max" }),
  }, { noNullPrototype: true }),
  { maxLength: 5 },
);

test("what is packed is what is read", () =>
  fc.assert(
    fc.asyncProperty(files, fc.boolean(), async (given, reproducible) =>
      assert.deepEqual(await outcomeOf(await packArchive(given, new Date(0), { reproducible })), given)),
    SEEDED,
  ));

const SAMPLE = await tarball([["bundle.json", "{}"], [
  `skills/${"é".repeat(80)}/SKILL.md`,
  "text\n".repeat(200),
]]);

test("an archive cut off at any byte is refused", async () => {
  for (let end = 0; end < SAMPLE.length; end++) {
    assert.equal(await outcomeOf(SAMPLE.subarray(0, end)), "archive-invalid", `at ${end}`);
  }
  const tar = gunzipSync(SAMPLE);
  for (let end = 0; end < tar.length; end += 128) {
    assert.equal(await outcomeOf(gzipSync(tar.subarray(0, end))), "archive-invalid", `tar at ${end}`);
  }
});

test("a changed byte is refused or changes nothing", async () => {
  const whole = await outcomeOf(SAMPLE);
  const property = fc.asyncProperty(
    fc.nat(SAMPLE.length - 1),
    fc.integer({ min: 1, max: 255 }),
    async (at, bits) => {
      const outcome = await outcomeOf(SAMPLE.with(at, SAMPLE[at] ^ bits));
      if (outcome !== "archive-invalid") assert.deepEqual(outcome, whole);
    },
  );
  await fc.assert(property, SEEDED);
});

test("no entry name comes out that could leave its folder", () => {
  const path = fc.array(fc.constantFrom("..", ".", "/", "/", "\\", "a", "C:", "\n", "é"), { minLength: 1 })
    .map((parts) => parts.join(""));
  const property = fc.asyncProperty(path, async (name) => {
    const outcome = await outcomeOf(await tarball([[name, "x"]]));
    if (typeof outcome === "string") return assert.equal(outcome, "path-escape");
    for (const { path } of outcome) {
      assert.equal(new URL(`file:///root/${path}`).href, `file:///root/${encodeURI(path)}`);
    }
  });
  return fc.assert(property, SEEDED);
});

const REFUSED = [
  ["an absolute path", "path-escape", [["/etc/passwd", "x"]]],
  ["a folder that climbs out", "path-escape", [["../x/", "", { type: "directory" }]]],
  ["a climb that only an extended header holds", "path-escape", [["a", "x", { pax: { path: "../a" } }]]],
  ["a symbolic link", "symlink-refused", [["a", "", { type: "symlink", linkname: "/etc" }]]],
  ["a hard link", "symlink-refused", [["a", "", { type: "link", linkname: "b" }]]],
  ["a link named like litter", "symlink-refused", [["._a", "", { type: "symlink", linkname: "/" }]]],
  ["a device", "archive-invalid", [["a", "", { type: "block-device" }]]],
  ["a pipe", "archive-invalid", [["a", "", { type: "fifo" }]]],
  ["a manifest past its limit", "archive-too-large", [["house/bundle.json", Buffer.alloc((16 << 20) + 1)]]],
  ["one file too many", "archive-too-large", many(10_001, "f")],
  ["one folder too many", "archive-too-large", many(10_001, "d", { type: "directory" })],
];
for (const [what, reason, entries] of REFUSED) {
  test(`${what} is refused`, async () => assert.equal(await outcomeOf(await tarball(entries)), reason));
}

test("an archive may reach the limit of files, and pass the size that is read in one go", async () => {
  const read = await outcomeOf(await tarball([...many(9_999, "f"), ["big", Buffer.alloc(20 << 20, "ab")]]));
  assert.deepEqual([read.length, read.at(-1).bytes.length, read.at(-1).bytes.at(-1)], [10_000, 20 << 20, 98]);
});

test("a bomb is refused", async () => {
  const zeros = new Uint8Array(1 << 20);
  const stream = ReadableStream.from(Array(265).fill(zeros)).pipeThrough(new CompressionStream("gzip"));
  assert.equal(await outcomeOf(await new Response(stream).bytes()), "archive-too-large");
});
