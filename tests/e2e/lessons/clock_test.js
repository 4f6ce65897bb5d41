// The binary's clock cannot be set here, so these tests move every time in the store back instead.
import assert from "node:assert/strict";
import fs from "node:fs";
import { scratchTest } from "../../support/scratch.js";
import { edit, eventsOf, recorded, writeTranscripts } from "../../support/sessions.js";

const LEARNING = ".metaproject/data/learning";
const FIX = [recorded("node_fail"), edit("/srv/app/src/add.js", "a - b", "a + b"), recorded("node_pass")];

function advanceClock(s, days) {
  const back = (time) => new Date(new Date(time).getTime() - days * 86_400_000);
  const shift = (text) => text.replace(/\d{4}-\d\d-\d\d/g, (day) => back(day).toISOString().slice(0, 10));
  for (const name of Object.keys(s.tree(LEARNING))) {
    const [from, to] = [name, shift(name)].map((it) => s.path(`${LEARNING}/${it}`));
    const mtime = back(fs.statSync(from).mtime);
    fs.renameSync(from, to);
    fs.writeFileSync(to, shift(fs.readFileSync(to, "utf8")));
    fs.utimesSync(to, mtime, mtime);
  }
}

async function learned(s) {
  await s.ok(["learn", "import", "--from", "claude", writeTranscripts(s, [FIX])]);
  const { created: [id] } = await s.json("learn extract");
  return async () => {
    await s.ok("learn extract");
    await s.ok("learn prune");
    const { status, confidence } = JSON.parse(s.read(`${LEARNING}/candidates/${id}.json`));
    return { status, confidence: Number(confidence.toFixed(4)), events: eventsOf(s).length };
  };
}

const WHOLE = { status: "candidate", confidence: 0.4, events: 7 };

scratchTest(
  "a clock that is 400 days ahead loses nothing, and ageing goes on once it is right",
  async (s) => {
    const age = await learned(s);
    advanceClock(s, 400);
    assert.match((await s.json("learn prune --dry-run")).agingHeld, /400 days past/);
    assert.deepEqual(await age(), WHOLE);
    assert.deepEqual(await age(), WHOLE);
    advanceClock(s, -400);
    assert.deepEqual(await age(), WHOLE);
    advanceClock(s, 10);
    assert.deepEqual(await age(), { ...WHOLE, confidence: 0.3268 });
    // The first mistake does not vouch for a second.
    advanceClock(s, 395);
    assert.deepEqual(await age(), { ...WHOLE, confidence: 0.3268 });
  },
);

scratchTest("a real pause counts in full a day after the return", async (s) => {
  const age = await learned(s);
  advanceClock(s, 100);
  assert.deepEqual(await age(), WHOLE);
  advanceClock(s, 1);
  assert.deepEqual(await age(), { status: "expired", confidence: 0.052, events: 0 });
});

scratchTest("a pause of two months counts at once", async (s) => {
  const age = await learned(s);
  advanceClock(s, 60);
  assert.deepEqual(await age(), { status: "expired", confidence: 0.119, events: 0 });
});
