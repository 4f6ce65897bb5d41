import * as fc from "fast-check";
import assert from "node:assert/strict";
import fs from "node:fs";
import { serveMcp } from "../../support/mcp.js";
import { scratchTest } from "../../support/scratch.js";
import { until } from "../../support/wait.js";
import { entry, ids } from "./entries.js";

const MEMORY = ".metaproject/memory";

/** Enough entries that the server watches the folder, and no longer reads it for each search. */
function fill(s) {
  for (let n = 0; n < 300; n++) s.write(`${MEMORY}/lessons/filler-${n}.md`, entry("Filler", "A sparrow."));
}

async function serve(s) {
  const { client, call } = await serveMcp(s);
  const search = (query) => call("memory.search", { query, limit: 100 });
  const count = async (query) => (await search(query)).results.length;
  const sees = (query, n) => until(async () => await count(query) === n, () => `${n} results for ${query}`);
  /** A stopped server gets all the events at once, and its runtime may drop the last of them. */
  function whileStopped(change) {
    Deno.kill(client.transport.pid, "SIGSTOP");
    change();
    Deno.kill(client.transport.pid, "SIGCONT");
  }
  await search("sparrow");
  return { search, count, sees, whileStopped };
}

scratchTest("the next search of a small memory sees a change, also one that no event reports", async (s) => {
  const { search, count } = await serve(s);
  s.write(`${MEMORY}/lessons/a.md`, entry("A", "An otter."));
  assert.equal(await count("otter"), 1);
  // A watch on the folder hears nothing of a write through the file's other name.
  fs.linkSync(s.path(`${MEMORY}/lessons/a.md`), s.path("elsewhere.md"));
  assert.equal(await count("otter"), 1);
  s.write("elsewhere.md", entry("A", "A badger."));
  assert.deepEqual([await count("otter"), await count("badger")], [0, 1]);
  s.write("elsewhere.md", "No title");
  assert.equal((await search("badger")).status, "incomplete");
  fs.rmSync(s.path(MEMORY), { recursive: true });
  assert.equal((await search("badger")).status, "complete");
});

scratchTest(
  "a server follows new, changed and removed files in a memory that grows and shrinks",
  async (s) => {
    const { search, count, sees, whileStopped } = await serve(s);
    fill(s);
    s.write(`${MEMORY}/lessons/a.md`, entry("A", "An otter."));
    await sees("otter", 1);
    s.write(`${MEMORY}/lessons/a.md`, entry("A", "A badger."));
    await sees("badger", 1);
    assert.equal(await count("otter"), 0);
    fs.rmSync(s.path(`${MEMORY}/lessons/a.md`));
    await sees("badger", 0);
    whileStopped(() => {
      for (let n = 0; n < 90; n++) s.write(`${MEMORY}/lessons/${n}.md`, entry("B", "A heron."));
    });
    await sees("heron", 90);
    fs.rmSync(s.path(MEMORY), { recursive: true });
    s.write(`${MEMORY}/patterns/new.md`, entry("C", "A heron."));
    await sees("heron", 1);
    s.write(`${MEMORY}/patterns/new.md`, "No title");
    await until(async () => (await search("heron")).status === "incomplete");
  },
);

const REMOVALS = {
  "removed": (s) => fs.rmSync(s.path(MEMORY), { recursive: true }),
  "moved away": (s) => fs.renameSync(s.path(MEMORY), s.path("old")),
  "moved away with its parent": (s) => fs.renameSync(s.path(".metaproject"), s.path("old")),
  "emptied": (s) => fs.renameSync(s.path(`${MEMORY}/lessons`), s.path("old")),
  // The system reports a folder's removal only when the last process has left it.
  "removed under a running program": (s) => {
    s.start(["sleep", "600"], { cwd: s.path(MEMORY) });
    fs.renameSync(s.path(`${MEMORY}/lessons`), s.path("old"));
    fs.rmdirSync(s.path(MEMORY));
  },
};

for (const [how, remove] of Object.entries(REMOVALS)) {
  scratchTest(`a server follows a large memory that was ${how} and filled again`, async (s) => {
    fill(s);
    const { search, sees, whileStopped } = await serve(s);
    whileStopped(() => {
      remove(s);
      fill(s);
    });
    for (const animal of ["otter", "badger", "weasel"]) {
      s.write(`${MEMORY}/lessons/a.md`, entry("A", `One ${animal}.`));
      await sees(animal, 1);
    }
    s.write(`${MEMORY}/lessons/a.md`, "No title");
    await until(async () => (await search("weasel")).status === "incomplete");
  });
}

scratchTest("after any series of changes to a large memory, a search finds what is on disk", async (s) => {
  const TYPES = ["patterns", "decisions"];
  const at = (path) => s.path(`${MEMORY}/${path}`);
  const write = (path, animal) => s.write(at(path), entry("A", `One ${animal}.`));
  const changes = [
    (type, n, animal) => write(`${type}/${n}.md`, animal),
    (type, n, animal) => Array.from({ length: n }, (_, each) => write(`${type}/${each}.md`, animal)),
    (type, n, animal) => {
      write(`${type}/.draft`, animal);
      fs.renameSync(at(`${type}/.draft`), at(`${type}/${n}.md`));
    },
    (type, n) => fs.rmSync(at(`${type}/${n}.md`), { force: true }),
    (type) => fs.rmSync(at(type), { recursive: true, force: true }),
    (type) => {
      const other = TYPES.find((name) => name !== type);
      if (fs.existsSync(at(type)) && !fs.existsSync(at(other))) fs.renameSync(at(type), at(other));
    },
  ];
  const change = fc.tuple(
    fc.constantFrom(...changes),
    fc.constantFrom(...TYPES),
    fc.nat(9),
    fc.constantFrom("otter", "badger"),
  );
  fill(s);
  const { search } = await serve(s);
  const follows = fc.asyncProperty(fc.array(change, { minLength: 1, maxLength: 3 }), async (series) => {
    for (const [apply, ...args] of series) apply(...args);
    const otters = TYPES.filter((type) => fs.existsSync(at(type)))
      .flatMap((type) => fs.readdirSync(at(type)).map((name) => `${type}/${name.replace(".md", "")}`))
      .filter((id) => s.read(at(`${id}.md`)).includes("otter")).sort().join();
    await until(async () => ids((await search("otter")).results).sort().join() === otters, () => otters);
  });
  await fc.assert(follows, { seed: 1, numRuns: 60, endOnFailure: true });
});
