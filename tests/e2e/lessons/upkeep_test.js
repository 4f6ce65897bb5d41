import assert from "node:assert/strict";
import fs from "node:fs";
import { lessonDecisionsPath } from "../../../src/store/layout.ts";
import { hostOf } from "../../support/host.js";
import { decisionsOf, lessonFile, seedAccepted, seedLesson, storedLesson } from "../../support/lessons.js";
import { scratchTest } from "../../support/scratch.js";
import { accept, decide, delivered, refusedAtTerminal, TOKEN } from "./support.js";

const YES = [["[y/N]", "y"]];
const BLOCK = ".cursor/rules/keryx-lessons.mdc";
const flat = (screen) => screen.replace(/\s+/g, " ");

scratchTest(
  "edit accepts the new text, by flags or in the editor, and keeps the id and the pin",
  async (s) => {
    const lesson = seedAccepted(s);
    const edit = (...flags) => ["learn", "edit", lesson.id, ...flags];
    await decide(s, `learn pin ${lesson.id}`);
    await refusedAtTerminal(s, edit("--action", "Add -race to it."), "edit-cancelled", [["[y/N]", "n"]]);
    await refusedAtTerminal(s, edit("--action", `Log in with ${TOKEN}`), "learning-text-refused");
    assert.equal(storedLesson(s, lesson).action, lesson.action);

    await decide(s, edit("--when", "running the Go tests", "--action", "Add -race to it."), YES);
    assert.match(await delivered(s), /- When running the Go tests: Add -race to it\.$/);
    await decide(s, edit(), [["Situation:", "\r"], ["Action:", "Add -count=1.\r"], ...YES]);
    assert.match(await delivered(s), /- When running the Go tests: Add -count=1\.$/);
    assert.deepEqual(decisionsOf(s).map(({ action }) => action), ["accept", "pin", "accept", "accept"]);
    const { pinned, withheld } = await s.json(`learn show ${lesson.id}`);
    assert.deepEqual([pinned, withheld], [true, null]);
  },
);

scratchTest("edit, restore, pin and unpin need a person", async (s) => {
  const { id } = seedAccepted(s);
  const before = s.tree(s.dir);
  for (const verb of ["edit", "restore", "pin", "unpin"]) {
    await s.refused(`learn ${verb} ${id}`, `${verb}-requires-terminal`, { stdin: "y\n" });
    await refusedAtTerminal(s, `learn ${verb} ${id}`, `${verb}-requires-terminal`, [], {
      env: { CLAUDECODE: "1" },
    });
  }
  assert.deepEqual(s.tree(s.dir), before);
});

scratchTest("restore makes a candidate that waits, and says so when the sentence was erased", async (s) => {
  const retired = seedAccepted(s, { sessions: 1 });
  await refusedAtTerminal(s, `learn restore ${retired.id}`, "learning-not-restorable");
  for (const verb of ["pin", "retire", "restore"]) await decide(s, `learn ${verb} ${retired.id}`);
  assert.deepEqual((await s.json("learn review")).candidates.map(({ id }) => id), [retired.id]);
  assert.equal(await delivered(s), "");
  await accept(s, retired.id);
  assert.equal((await s.json(`learn show ${retired.id}`)).pinned, false);

  const said = seedLesson(s, {
    trigger: "When working in this project",
    provenance: { extractor: "stated-rule" },
  });
  await decide(s, `learn reject ${said.id}`);
  assert.match(
    await refusedAtTerminal(s, `learn restore ${said.id}`, "learning-sentence-erased"),
    /remember/,
  );
  assert.equal(storedLesson(s, said).status, "rejected");
});

scratchTest("list is a line a lesson at a terminal, accepted first, and search ranks by words", async (s) => {
  const waiting = seedLesson(s, { trigger: "When tagging a release", action: "Sign the tag. ".repeat(20) });
  const accepted = seedAccepted(s, { scope: "user" });
  const [first, second] = (await decide(s, "learn list")).split(/\r?\n/);
  assert.match(first, new RegExp(`^${accepted.id.slice(-8)}  accepted +\\(user\\) When running`));
  assert.match(second, new RegExp(`^${waiting.id.slice(-8)}  candidate +When tagging.*…$`));
  assert.ok(second.length <= 80);
  assert.ok((await s.run("learn list")).stdout.startsWith(`${waiting.id}\n  candidate · project`));
  assert.deepEqual((await s.json("learn search signing tags")).lessons.map(({ id }) => id)[0], waiting.id);
  assert.deepEqual((await s.json("learn search kubernetes")).lessons, []);
});

scratchTest("of 201 lessons the pinned and hand-written go first, and the rest is reported", async (s) => {
  for (let n = 0; n < 198; n++) seedAccepted(s, { trigger: `When testing package ${n}`, confidence: 0.9 });
  const low = seedAccepted(s, { trigger: "When nothing ranks lower", confidence: 0.1 });
  seedAccepted(s, {
    trigger: "When written by hand",
    confidence: 0.2,
    provenance: { extractor: "remember" },
  });
  const last = seedLesson(s, { trigger: "When accepted last", action: "Tidy the changelog." });
  const screen = flat(await accept(s, last.id));
  const omitted = 201 - (await delivered(s)).match(/^- /gm).length;
  assert.ok(screen.includes(`New sessions do not get it. ${omitted} accepted lessons do not reach`), screen);
  assert.equal((await s.json("status")).lessons.omitted, omitted);
  assert.match((await s.run("doctor")).stdout, new RegExp(`${omitted} accepted lessons do not reach`));
  assert.equal((await s.json(`learn show ${low.id}`)).withheld, "over-budget");

  // Neither a field of the record nor a line that a pull could bring is a pin.
  s.write(lessonFile(s, low), { ...low, pinned: true });
  const line = { ...decisionsOf(s).find(({ id }) => id === low.id), action: "pin" };
  fs.appendFileSync(lessonDecisionsPath(hostOf(s).roots, "project"), `${JSON.stringify(line)}\n`);
  assert.match(await delivered(s), /\n\n- When written by hand/);
  await decide(s, `learn pin ${low.id}`);
  assert.match(await delivered(s), /\n\n- When nothing ranks lower.*\n- When written by hand/);
  await decide(s, `learn unpin ${low.id}`);
  assert.doesNotMatch(await delivered(s), /nothing ranks lower/);

  const own = seedAccepted(s, { trigger: "When it is my own", scope: "user", confidence: 0.1 });
  await decide(s, `learn pin ${own.id}`);
  assert.match(await delivered(s), /\n\n- When it is my own/);
});

scratchTest(
  "each decision refreshes a managed block, and installing is advised only if needed",
  async (s) => {
    const [first, second] = ["When building the docs", "When tagging a release"].map((trigger) =>
      seedLesson(s, { trigger })
    );
    const unconnected = await accept(s, first.id);
    assert.match(unconnected, /integrations install/);
    assert.doesNotMatch(unconnected, /New sessions get/);
    assert.match((await s.run("doctor")).stdout, /No client gets your accepted lessons/);

    await s.json("integrations install --runtime cursor --surface lessons");
    const connected = await accept(s, second.id);
    assert.match(flat(connected), /Updated \.cursor\/rules\/keryx-lessons\.mdc New sessions get it\./);
    assert.doesNotMatch(connected, /integrations install/);
    assert.match(s.read(BLOCK), /tagging[^]*building/);
    await decide(s, `learn pin ${first.id}`);
    assert.match(s.read(BLOCK), /building[^]*tagging/);
    await decide(s, ["learn", "edit", first.id, "--action", "Check the links."], YES);
    assert.match(s.read(BLOCK), /docs: Check the links\./);
    await decide(s, `learn retire ${second.id}`);
    assert.doesNotMatch(s.read(BLOCK), /tagging/);
    assert.equal((await s.run("integrations doctor")).code, 0);
  },
);
