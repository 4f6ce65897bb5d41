import assert from "node:assert/strict";
import { join } from "node:path";
import * as fc from "fast-check";
import { writeJsonLines } from "../../src/store/jsonl.ts";
import { countLineEnds, readAt, readTail } from "../../src/store/open_file.ts";
import { scratchTest } from "../support/scratch.js";

scratchTest("any part of an open file reads as that part of its bytes", (s) => {
  const path = join(s.dir, "log");
  const content = fc.tuple(fc.array(fc.constantFrom(10, 97)), fc.constantFrom(1, 20_000))
    .map(([bytes, times]) => Uint8Array.from(Array(times).fill(bytes).flat()));
  fc.assert(
    fc.property(content, fc.nat(20), fc.integer({ min: 1, max: 20 }), (bytes, start, length) => {
      Deno.writeFileSync(path, bytes);
      using file = Deno.openSync(path);
      assert.deepEqual(readAt(file, start, length), bytes.slice(start, start + length));
      assert.deepEqual(readTail(file, length), bytes.slice(-length));
      const lineEnds = bytes.slice(start).filter((byte) => byte === 10).length;
      assert.equal(countLineEnds(file, start), lineEnds);
      assert.equal(countLineEnds(file, start, length) >= length, lineEnds >= length);
    }),
    { seed: 1, numRuns: 40 },
  );
});

scratchTest("an append closes a torn last line, and no other", (s) => {
  const path = join(s.dir, "log");
  for (const [before, after] of [["", "1\n2\n"], ["0\n", "0\n1\n2\n"], ['{"a', '{"a\n1\n2\n']]) {
    Deno.writeTextFileSync(path, before);
    using file = Deno.openSync(path, { read: true, append: true });
    writeJsonLines(file, [1, 2]);
    assert.equal(Deno.readTextFileSync(path), after);
  }
});
