import * as fc from "fast-check";
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import fs from "node:fs";
import * as z from "zod";
import { resolveGrant } from "../../src/sandbox/resolve.ts";
import { openEditable } from "../../src/text/editable.ts";
import { appendJsonLines, LineSplitter, readJsonLines } from "../../src/store/jsonl.ts";
import { readRecord } from "../../src/store/records.ts";
import { System } from "../../src/store/system.ts";
import { clip } from "../../src/text/strings.ts";
import { hostOf } from "../support/host.js";
import { scratchTest } from "../support/scratch.js";

const systemFor = (s, row) => new System(resolveGrant(row, hostOf(s).roots, {}).mounts);

scratchTest("no link leads a write or a read out, above or below the grant", (s) => {
  s.write("../outside/file", "theirs");
  const escapes = {
    "above": ["above", "../outside", "above/grant", "above/grant/file"],
    "at": ["at", "../outside", "at", "at/file"],
    "below": ["below/dir", "../../outside", "below", "below/dir/file"],
    "last step": ["last/file", "../../outside/file", "last", "last/file"],
    "dangling": ["dangling/file", "../../outside/new", "dangling", "dangling/file"],
    "loop": ["loop/file", "file", "loop", "loop/file"],
  };
  for (const [name, [link, target, grant, path]] of Object.entries(escapes)) {
    fs.mkdirSync(s.path(`${link}/..`), { recursive: true });
    fs.symlinkSync(target, s.path(link));
    const system = systemFor(s, { write: [s.path(grant)] });
    assert.throws(() => system.write(s.path(path), "ours"), { reason: "symlink-refused" }, name);
    assert.throws(() => system.readText(s.path(path)), { reason: "symlink-refused" }, name);
  }
  const system = systemFor(s, { write: [s.path("below")] });
  assert.throws(() => system.write(`${s.path("below")}/../../outside/file`, ""), { reason: "outside-grant" });
  assert.deepEqual(s.tree("../outside"), { file: "theirs" });
});

scratchTest("a replaced file keeps its mode, and a link inside the project stays a link", (s) => {
  s.write("AGENTS.md", "old", 0o664);
  fs.chmodSync(s.path("AGENTS.md"), 0o664);
  fs.symlinkSync("AGENTS.md", s.path("CLAUDE.md"));
  systemFor(s, { writeFiles: [s.path("CLAUDE.md")] }).write(s.path("CLAUDE.md"), "new");
  assert.deepEqual(s.tree(), { "AGENTS.md": "new" });
  assert.equal(fs.statSync(s.path("AGENTS.md")).mode & 0o777, 0o664);
  assert.ok(fs.lstatSync(s.path("CLAUDE.md")).isSymbolicLink());
});

scratchTest("the user store may itself be a link", (s) => {
  fs.mkdirSync(s.path("../dotfiles"));
  fs.rmSync(`${s.home}/.keryx`, { recursive: true });
  fs.symlinkSync(s.path("../dotfiles"), `${s.home}/.keryx`);
  const { user } = hostOf(s).roots;
  systemFor(s, { write: [`${user}/memory`] }).write(`${user}/memory/a`, "x");
  assert.deepEqual(s.tree("../dotfiles"), { "memory/a": "x" });
});

for (const transient of [false, true]) {
  scratchTest(`a${transient ? " transient" : ""} lock admits one holder at a time`, async (s) => {
    const { system } = hostOf(s);
    const raise = async () => {
      const n = Number(system.readText(s.path("n")));
      await new Promise((resolve) => setTimeout(resolve, 2));
      system.write(s.path("n"), String(n + 1));
    };
    system.write(s.path("n"), "0");
    // In its second turn each meets those who still wait on the file of the first.
    await Promise.all(Array.from({ length: 8 }, async () => {
      for (const _ of [1, 2]) await system.withLock(s.path("locks/lock"), raise, { transient });
    }));
    assert.deepEqual([s.read("n"), system.exists(s.path("locks"))], ["16", !transient]);
  });
}

scratchTest("a torn line is counted and spoils no other", (s) => {
  const { system } = hostOf(s);
  s.write("log", '\ufeff1\r\n{"torn');
  appendJsonLines(system, s.path("log"), [2, 3]);
  assert.deepEqual(readJsonLines(system, s.path("log"), (value) => value), { values: [1, 2, 3], skipped: 1 });
});

scratchTest("a damaged or newer record is never taken for an absent one", (s) => {
  const read = () =>
    readRecord(hostOf(s).system, s.path("r"), { schema: z.looseObject({ schemaVersion: z.literal(1) }) });
  assert.equal(read(), undefined);
  for (const text of ["", "{", "[]"]) {
    s.write("r", text);
    assert.throws(read, { reason: "corrupt-record" });
  }
  s.write("r", { schemaVersion: 2 });
  assert.throws(read, { reason: "unsupported-schema-version" });
  s.write("r", { schemaVersion: 1, later: true });
  assert.deepEqual(read(), { schemaVersion: 1, later: true });
});

Deno.test("lines are the same wherever the stream is cut", async () => {
  const line = fc.string({ unit: "grapheme", minLength: 1, maxLength: 12 }).filter((text) =>
    !/[\n\ufeff]/.test(text)
  );
  await fc.assert(
    fc.property(fc.array(line), fc.integer({ min: 1, max: 9 }), (lines, size) => {
      const bytes = new TextEncoder().encode(lines.join("\n"));
      const splitter = new LineSplitter(10);
      const got = [];
      for (let at = 0; at < bytes.length; at += size) {
        got.push(...splitter.push(bytes.subarray(at, at + size)));
      }
      assert.deepEqual([...got, ...splitter.end()], lines.map((text) => text.length > 10 ? undefined : text));
    }),
    { seed: 2 },
  );
});

Deno.test("any bytes survive an edit that leaves them alone, and no cut halves a character", async () => {
  const utf16 = fc.string({ unit: "grapheme" }).map((text) =>
    new Uint8Array(Buffer.from(`\ufeff${text}`, "utf16le"))
  );
  await fc.assert(
    fc.property(fc.oneof(fc.uint8Array(), utf16), (bytes) => {
      const { text, toBytes } = openEditable(bytes);
      assert.deepEqual(toBytes(text), bytes);
    }),
    { seed: 3 },
  );
  await fc.assert(
    fc.property(fc.string({ unit: "binary" }), fc.nat(12), (text, n) => clip(text, n).isWellFormed()),
    { seed: 4 },
  );
});
