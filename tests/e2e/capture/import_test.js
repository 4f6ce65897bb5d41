import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { scratchTest } from "../../support/scratch.js";
import {
  bash,
  edit,
  eventsOf,
  OBSERVATIONS,
  recorded,
  storedText,
  transcript,
  writeTranscripts,
} from "../../support/sessions.js";

const FIX = [recorded("node_fail"), edit("/srv/app/src/add.js", "a - b", "a + b"), recorded("node_pass")];
const IMPORT = ["learn", "import", "--from", "claude"];

scratchTest("old history yields a candidate whose time starts now, and repeating adds nothing", async (s) => {
  const dir = writeTranscripts(s, [FIX], { at: "2020-03-01T10:00:00Z" });
  assert.match(await s.ok([...IMPORT, dir]), /^Imported 7 events from 1 session\./);
  const again = await s.json([...IMPORT, dir]);
  assert.deepEqual([again.imported, again.duplicates], [0, 7]);
  assert.equal((await s.json("learn status")).notExtracted, 7);
  assert.deepEqual((await s.json("learn extract --since 2020-03-02")).created, []);
  assert.deepEqual((await s.json("learn extract --domain tooling")).created, []);
  const { created: [id] } = await s.json("learn extract");
  const path = `.metaproject/data/learning/candidates/${id}.json`;
  const record = s.read(path);
  assert.ok(Date.parse(JSON.parse(record).ttl.expiresAt) > Date.now() + 29 * 86_400_000);
  assert.match(await s.ok("learn extract"), /Nothing new/);
  assert.equal(s.read(path), record);
  const { notExtracted, candidates } = await s.json("learn status");
  assert.deepEqual([notExtracted, candidates.weak], [0, 1]);
  assert.doesNotMatch(storedText(s), /private plan|a - b|\/work\/app/);
});

scratchTest("without a path it takes this project's sessions only", async (s) => {
  const folder = (cwd) => join(s.home, ".claude/projects", cwd.replace(/[^A-Za-z0-9]/g, "-"));
  const places = {
    own: s.project,
    below: `${s.project}/web`,
    sameName: `${s.project}-web`,
    other: "/srv/app",
  };
  assert.match(await s.ok(IMPORT), /Found no Claude Code session of this project/);
  for (const [id, cwd] of Object.entries(places)) {
    s.write(`${folder(cwd)}/${id}.jsonl`, transcript([bash("make")], { id, cwd }));
  }
  assert.equal((await s.json([...IMPORT, "--since", "2999-01-01"])).imported, 0);
  await s.ok(IMPORT);
  assert.deepEqual(new Set(eventsOf(s).map(({ sessionId }) => sessionId)), new Set(["own", "below"]));
});

scratchTest("torn, unknown and huge lines are counted, and cost no other event", async (s) => {
  const lines = transcript(FIX).trim().split("\n");
  const litter = [
    '{"type":"assistant","mess',
    '{"type":"from-the-future"}',
    "7",
    `"${"x".repeat(33 << 20)}"`,
  ];
  s.write("t.jsonl", `\ufeff${[lines[0], ...litter, ...lines.slice(1)].join("\r\n")}`);
  const { imported, skipped } = await s.json([...IMPORT, "t.jsonl"]);
  assert.deepEqual([imported, skipped], [7, { unreadableLines: 3, unknownRecords: 1 }]);
});

scratchTest("a forked session's copy of earlier calls does not count again", async (s) => {
  const parent = transcript(FIX, { id: "parent" }).replaceAll("toolu_", "toolu_01Zq8rTnB4kXw2LmP7vYc");
  s.write("history/a.jsonl", parent);
  s.write("history/b.jsonl", parent.replaceAll('"parent"', '"fork"'));
  await s.ok([...IMPORT, "history"]);
  assert.equal(eventsOf(s).filter(({ tool }) => tool).length, 6);
});

scratchTest("wrong use is refused with a way out", async (s) => {
  await s.refused([...IMPORT, "nowhere"], "input-not-found");
  const { code, stderr } = await s.run([...IMPORT, "--since", "2026-02-30"]);
  assert.deepEqual([code, /YYYY-MM-DD/.test(stderr)], [2, true]);
  s.write(".metaproject/data/learning/capture/digest.key", "short");
  await s.refused([...IMPORT, writeTranscripts(s, [FIX])], "digest-key-invalid");
});

scratchTest("extract first deletes the files that are over 30 days old", async (s) => {
  const name = (days) => `${new Date(Date.now() - days * 86_400_000).toISOString().slice(0, 10)}.jsonl`;
  for (const file of [name(31), name(29), "notes.txt"]) s.write(`${OBSERVATIONS}/${file}`, "");
  assert.deepEqual((await s.json("learn extract")).prunedFiles, [name(31)]);
  assert.deepEqual(fs.readdirSync(s.path(OBSERVATIONS)).sort(), [name(29), "notes.txt"]);
});
