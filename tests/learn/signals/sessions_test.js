import assert from "node:assert/strict";
import { lessonLine } from "../../../src/knowledge/lesson_text.ts";
import { findWeakness, waitingCandidates } from "../../../src/learn/candidates/waiting.ts";
import { extract } from "../../../src/learn/extract.ts";
import { hostOf } from "../../support/host.js";
import { scratchTest } from "../../support/scratch.js";
import {
  bash,
  edit,
  eventsOf,
  learnFrom,
  NEXT_TURN,
  OBSERVATIONS,
  recorded,
} from "../../support/sessions.js";

const signalsOf = (lessons) => lessons.map(({ provenance }) => provenance.extractor).sort();
const [FAILS, PASSES] = [recorded("node_fail"), recorded("node_pass")];
const FIX = [FAILS, edit("/srv/app/src/add.js", "a - b", "a + b"), PASSES];

scratchTest("a test that fails and then passes names the file that fixed it", async (s) => {
  const [once] = await learnFrom(s, [FIX]);
  assert.equal(
    lessonLine(once),
    'When `npm test` fails: Look at `src/add.js` first: an edit there fixed "足し算ができる" before.',
  );
  assert.deepEqual([once.confidence, findWeakness(once)], [0.4, "no-concrete-action"]);
  const piped = bash("cd app && CI=1 npm test 2>&1 | tail -30", FAILS.output);
  const [twice, ...others] = await learnFrom(s, [[piped, ...FIX.slice(1)]]);
  assert.deepEqual([twice.id, twice.confidence, findWeakness(twice), others], [
    once.id,
    0.715,
    "no-concrete-action",
    [],
  ]);
});

scratchTest("a pass in a later session closes a failure, but another command's pass does not", async (s) => {
  assert.deepEqual(await learnFrom(s, [[PASSES, FAILS, recorded("jest_pass")]]), []);
  assert.deepEqual(signalsOf(await learnFrom(s, [[PASSES]])), ["failing-to-passing-test"]);
});

const EDITS = [
  ["an exact undo", [edit("a.js", "1", "2"), edit("/srv/app/a.js", "2", "1")], ["reverted-edit"]],
  ["an undo in another file", [edit("a.js", "1", "2"), edit("b.js", "2", "1")], []],
  ["an undo that failed", [edit("a.js", "1", "2"), { ...edit("a.js", "2", "1"), exitCode: 1 }], []],
  [
    "a rewrite three turns on",
    [edit("a.js", "1", "2"), ...Array(3).fill(NEXT_TURN), edit("a.js", "2", "3")],
    ["repeated-correction"],
  ],
  [
    "a rewrite four turns on",
    [edit("a.js", "1", "2"), ...Array(4).fill(NEXT_TURN), edit("a.js", "2", "3")],
    [],
  ],
];

for (const [name, session, signals] of EDITS) {
  scratchTest(`${name} gives ${signals[0] ?? "nothing"}`, async (s) => {
    assert.deepEqual(signalsOf(await learnFrom(s, [session])), signals);
  });
}

scratchTest("an undone change that a later session makes and keeps counts against the lesson", async (s) => {
  const [lesson] = await learnFrom(s, [[edit("a.js", "1", "2"), edit("a.js", "2", "1")], [
    edit("a.js", "1", "2"),
  ]]);
  assert.equal(lesson.confidence, 0.2);
});

scratchTest("events without facts still teach, and damaged lines are only counted", async (s) => {
  const short = [
    bash("bun test", "1 fail", 1),
    edit("a.js", "1", "2"),
    edit("a.js", "2", "1"),
    bash("bun test", "3 pass\n0 fail"),
  ];
  await learnFrom(s, [short]);
  const events = eventsOf(s).map(({ facts: _, ...event }) => event);
  const damaged = [
    '{"schemaVersion":1,"ev',
    "null",
    JSON.stringify({ ...events[2], facts: { commands: [3] } }),
  ];
  const host = hostOf(s);
  host.system.remove(s.path(".metaproject/data"), { recursive: true });
  s.write(
    `${OBSERVATIONS}/${new Date().toISOString().slice(0, 10)}.jsonl`,
    [...damaged, ...events.map((it) => JSON.stringify(it))].join("\n"),
  );
  assert.equal((await extract(host)).skippedLines, 3);
  assert.deepEqual(signalsOf(waitingCandidates(host, { all: true }).shown), [
    "failing-to-passing-test",
    "reverted-edit",
  ]);
});
