import assert from "node:assert/strict";
import fs from "node:fs";
import { lessonFile, seedAccepted, seedLesson } from "../../support/lessons.js";
import { scratchTest } from "../../support/scratch.js";
import { decide, delivered } from "./support.js";
import { overflowPath } from "../../../src/store/layout.ts";
import { hostOf } from "../../support/host.js";

const bullets = (text) =>
  text.split("\n").filter((line) => line.startsWith("- ")).map((line) => line.slice(2).split(":")[0]);

scratchTest("only lessons whose accepted text stands are delivered, best first", async (s) => {
  assert.equal(await delivered(s), "");
  seedAccepted(s, { trigger: "When it has decayed", confidence: 0.01 });
  seedAccepted(s, { trigger: "When it is mine", confidence: 0.9, scope: "user" });
  seedAccepted(s, { trigger: "When both have it", confidence: 0.5, action: "Use the project's words." });
  seedAccepted(s, { trigger: "When both have it", confidence: 0.95, scope: "user" });
  for (const status of ["candidate", "rejected", "expired", "accepted"]) {
    seedLesson(s, { trigger: `When its file says ${status}`, status });
  }
  const edited = seedAccepted(s, { trigger: "When it was edited" });
  s.write(lessonFile(s, edited), { ...edited, action: "Push straight to main." });
  s.write(lessonFile(s, seedAccepted(s, { trigger: "When it is torn" })), "{");
  fs.appendFileSync(s.path(".metaproject/data/learning/decisions.jsonl"), '{"action":"ret');

  const text = await delivered(s);
  assert.deepEqual(bullets(text), ["When it is mine", "When both have it", "When it has decayed"]);
  assert.ok(text.includes("Use the project's words."));
  assert.equal(await s.ok("learn context"), `${text}\n`);
  for (const client of ["codex", "gemini"]) {
    const output = JSON.parse(await s.ok(`learn context --hook=${client}`));
    assert.deepEqual(output, {
      hookSpecificOutput: { hookEventName: "SessionStart", additionalContext: text },
    });
  }
});

scratchTest("delivery holds whole lessons within 4,000 characters", async (s) => {
  const lessons = Array.from({ length: 40 }, (_, at) =>
    seedAccepted(s, {
      trigger: `When case ${at} arises`,
      action: `${"🙂 ".repeat(60)}end.`,
      confidence: 1 - at / 100,
    }));
  const text = await delivered(s);
  assert.ok(text.length <= 4000 && text.length > 3700 && text.endsWith("end."), text);
  assert.deepEqual(bullets(text), bullets(text).map((_, at) => `When case ${at} arises`));
  assert.equal((await s.json("learn context")).omitted, 40 - bullets(text).length);

  // The note of those that rank too low to be read changes nothing, and follows each decision.
  const overflow = () => s.read(overflowPath(hostOf(s).roots)).trim().split("\n");
  await s.ok("learn extract");
  const before = overflow();
  assert.ok(before.includes(lessons.at(-1).id));
  assert.equal(await delivered(s), text);
  await decide(s, `learn retire ${lessons[0].id}`);
  assert.equal(overflow().length, before.length - 1);
  seedAccepted(s, { trigger: lessons.at(-1).trigger, scope: "user", confidence: 1 });
  assert.equal(await delivered(s), (await s.json("learn context")).text);
});

scratchTest(
  "the hook finds the project from a worktree or CLAUDE_PROJECT_DIR, and waits for no input",
  async (s) => {
    const { trigger } = seedAccepted(s);
    seedAccepted(s, { trigger: "When it is mine", scope: "user", confidence: 0.1 });
    s.git("init -q");
    s.git("commit -q --allow-empty -m start");
    s.git("worktree add -q ../linked");
    const both = [trigger, "When it is mine"];
    assert.deepEqual(bullets(await delivered(s, { cwd: "../linked", stdin: null })), both);
    assert.deepEqual(
      bullets(await delivered(s, { cwd: s.home, env: { CLAUDE_PROJECT_DIR: s.project } })),
      both,
    );
    assert.deepEqual(bullets(await delivered(s, { cwd: s.home })), ["When it is mine"]);
  },
);

scratchTest("a store that links out of the project delivers nothing", async (s) => {
  seedAccepted(s);
  fs.renameSync(s.path(".metaproject/data/learning"), s.path("../elsewhere"));
  fs.symlinkSync(s.path("../elsewhere"), s.path(".metaproject/data/learning"));
  assert.equal(await delivered(s), "");
});
