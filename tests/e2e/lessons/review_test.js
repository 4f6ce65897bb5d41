import assert from "node:assert/strict";
import { lessonFile, seedAccepted, seedLesson, storedLesson } from "../../support/lessons.js";
import { scratchTest } from "../../support/scratch.js";
import { decide, delivered, TOKEN } from "./support.js";

const ids = (lessons) => lessons.map(({ id }) => id);

scratchTest("review puts the best first, and the weak behind a count", async (s) => {
  const oneOff = seedLesson(s, { trigger: "When it happened once", sessions: 1 });
  const vague = seedLesson(s, {
    trigger: "When there is no advice",
    confidence: 0.9,
    signal: { usefulness: 0.1 },
  });
  assert.deepEqual((await s.json("learn review")).candidates, [], "no filler");
  assert.match(await s.ok("learn review"), /^No candidates are waiting. 2 weak/);
  assert.deepEqual((await s.json("learn status")).candidates, { waiting: 0, weak: 2 });

  const good = seedLesson(s, { trigger: "When it happened twice" });
  const best = seedLesson(s, { trigger: "When it happens all the time", sessions: 6, confidence: 0.85 });
  seedAccepted(s, { trigger: "When it is decided already" });
  const { candidates, hidden } = await s.json("learn review");
  assert.deepEqual([ids(candidates), hidden], [ids([best, good]), 2]);
  assert.match(await s.ok("learn review"), /2 weak candidates not shown.*--all/);
  const all = (await s.json("learn review --all")).candidates;
  assert.deepEqual(ids(all), ids([best, good, oneOff, vague]));
  assert.deepEqual(all.map(({ weak }) => weak), [null, null, "one-off", "no-concrete-action"]);
  assert.match(await s.ok(`learn review ${best.id}`), /what session 1 saw\n +observations\/day.jsonl#L1/);
  await s.refused("learn review tooling.when-it-happen", "ambiguous-id");
  await s.refused("learn review ../../../etc/passwd", "learning-record-not-found");
});

scratchTest("list filters, and one damaged or newer record does not hide the others", async (s) => {
  const testing = seedLesson(s, { domain: "testing" });
  const mine = seedAccepted(s, { scope: "user" });
  s.write(lessonFile(s, { scope: "project", id: "torn" }), "{");
  s.write(lessonFile(s, { scope: "project", id: "newer" }), { ...testing, schemaVersion: 2 });
  assert.deepEqual(ids(await s.json("learn list --domain testing")), [testing.id]);
  assert.deepEqual(ids(await s.json("learn list --status accepted --scope user")), [mine.id]);
  const { stdout, stderr } = await s.run("learn list");
  assert.ok(stdout.includes(testing.id) && stdout.includes(mine.id));
  assert.match(stderr, /unsupported-schema-version[^]*corrupt-record/);
});

scratchTest("the inbox accepts, edits, rejects and skips with one key each", async (s) => {
  const lessons = ["accept", "edit", "reject", "skip", "leave"].map((verb, at) =>
    seedLesson(s, {
      trigger: `When you are to ${verb} this`,
      action: "word ".repeat(50).trim(),
      confidence: 0.9 - at / 10,
    })
  );
  const screen = await decide(s, "learn review", [
    ["[q]uit:", "a"],
    ["[q]uit:", "e"],
    ["Situation:", "\r"],
    ["Action:", `Use ${TOKEN} here.\r`],
    [/learning-text-refused[^]*\[q\]uit:/, "e"],
    ["Situation:", "\x1b"],
    ["[q]uit:", "e"],
    ["Situation:", "\x1b[A lesson\r"],
    ["Action:", "Write it in your own words.\r"],
    ["[q]uit:", "r"],
    ["[q]uit:", "s"],
    ["[q]uit:", "\x03"],
  ]);
  assert.match(screen, /2 accepted, 1 rejected, 2 left/);
  assert.deepEqual(screen.split("\n").filter((line) => line.includes("word") && line.length > 80), []);
  const statuses = lessons.map((lesson) => storedLesson(s, lesson).status);
  assert.deepEqual(statuses, ["accepted", "accepted", "rejected", "candidate", "candidate"]);
  assert.ok((await delivered(s)).includes("When you are to edit this lesson: Write it in your own words."));
  assert.ok(!JSON.stringify(s.tree(s.dir)).includes(TOKEN));
});

scratchTest("the inbox extracts first", async (s) => {
  for (const _ of [1, 2]) await s.ok("health record", { stdin: "SF:src/cart.js\nDA:1,0\nend_of_record\n" });
  assert.deepEqual((await s.json("learn review")).candidates, []);
  await decide(s, "learn review", [[/src\/cart\.js[^]*\[q\]uit:/, "a"]]);
  assert.ok((await delivered(s)).includes("src/cart.js"));
});
