// A store that release 1.0.0 filled, and the same transcripts imported again.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../../scripts/paths.ts";
import { KERYX, scratchTest } from "../../support/scratch.js";
import { bash, eventsOf, OBSERVATIONS, payloadOf } from "../../support/sessions.js";
import { UPGRADE_TRANSCRIPTS } from "../../support/upgrade_sessions.js";
import { accept, decide, delivered } from "../lessons/support.js";

const FIXTURE = join(ROOT, "tests/fixtures/upgrade");
const [ERESOLVE, WRAPPED, OLD_WARNING] = ["03ef7396", "07e21376", "1c4e7033"];
const TODAY = new Date().toISOString().slice(0, 10);

/** Dated today, so that nothing in it has expired. `name` is what its observation file is to be called. */
function restore(s, name) {
  for (const file of fs.readdirSync(FIXTURE, { recursive: true }).filter((it) => it.includes(".json"))) {
    const redate = (text) =>
      text.replaceAll("2026-12-25.import-0001.jsonl", name).replaceAll("2026-12-25", TODAY);
    s.write(
      `.metaproject/data/learning/${redate(file)}`,
      redate(fs.readFileSync(join(FIXTURE, file), "utf8")),
    );
  }
  s.write(".metaproject/data/learning/capture/digest.key", "0".repeat(64));
  for (const [n, text] of UPGRADE_TRANSCRIPTS.entries()) s.write(`${s.home}/old/${n}.jsonl`, text);
  return ["learn", "import", "--from", "claude", `${s.home}/old`];
}

const summary = (lessons) =>
  lessons.map(({ id, status, action }) => [id.slice(-8), status, action.slice(0, 40)]);

scratchTest("old events gain their facts, and decided lessons are not proposed again", async (s) => {
  const importing = restore(s, `${TODAY}.import-0001.jsonl`);
  await accept(s, ERESOLVE);
  await decide(s, `learn reject ${WRAPPED}`);
  const before = await delivered(s);

  const { imported, updated } = await s.json(importing);
  assert.deepEqual([imported, updated, eventsOf(s).length], [0, 24, 53]);
  assert.equal((await s.json(importing)).updated, 0);
  await s.ok("learn extract");
  const { candidates } = await s.json("learn review");
  assert.deepEqual(candidates.map(({ trigger, cost }) => [trigger, cost.text]), [
    ["When about to run `rtk bun`", "5 failed calls in 5 sessions"],
    ["When about to call `Skill` with `commit`", "3 failed calls in 3 sessions"],
  ]);
  assert.equal(await delivered(s), before);
  const [accepted] = await s.json("learn list --status accepted");
  assert.deepEqual([accepted.id.slice(-8), accepted.evidence.length], [ERESOLVE, 2]);
  assert.equal((await s.json(`learn review ${OLD_WARNING}`)).candidates[0].weak, "no-concrete-action");
});

scratchTest(
  "a waiting lesson keeps its id and gets the better wording, even with no new import",
  async (s) => {
    restore(s, `${TODAY}.import-0001.jsonl`);
    await s.ok("learn extract");
    const lessons = summary(await s.json("learn list")).filter(([, , action]) => action.startsWith("Add"));
    assert.deepEqual(lessons.toSorted(), [
      [ERESOLVE, "candidate", "Add `--legacy-peer-deps` to `npm install"],
      [WRAPPED, "candidate", "Add `-tags=integration` to `go test`, or"],
    ]);
  },
);

scratchTest("a hook that has today's file open while it is updated loses nothing", async (s) => {
  const importing = restore(s, `${TODAY}.jsonl`);
  const hook = s.start([KERYX, "learn", "observe", "--hook", "claude"], { stdin: null });
  const done = s.json(importing);
  while (!s.read(`${OBSERVATIONS}/${TODAY}.jsonl`).includes('"version":2')) {
    await new Promise((go) => setTimeout(go, 20));
  }
  hook.child.stdin.end(payloadOf(bash("make late")));
  assert.equal((await done).updated, 24);
  await hook.done;
  // On a busy machine the hook may have given up waiting, which it then notes.
  const dropped = (await s.json("learn status")).dropped.total;
  assert.equal(eventsOf(s).length + dropped, 54);
});
