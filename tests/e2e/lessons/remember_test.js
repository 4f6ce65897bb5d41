import assert from "node:assert/strict";
import { decisionsOf } from "../../support/lessons.js";
import { scratchTest } from "../../support/scratch.js";
import { decide, delivered, TOKEN } from "./support.js";

const PNPM = "Use pnpm, never npm.";
const AGENT = { env: { CLAUDECODE: "1" } };
const remember = (s, words, key = "y", options) =>
  decide(s, ["remember", ...words], [["[y/N]", key]], options);
const stored = (s) => s.json("learn list");

scratchTest("one key takes a sentence to the next session, and `n` stores nothing", async (s) => {
  await remember(s, [PNPM], "n", { code: 1 });
  assert.deepEqual(await stored(s), []);

  assert.match(await remember(s, [PNPM]), /When working in this project\n +Use pnpm, never npm\./);
  await remember(s, ["Add", "`-race`.", "--when", "running the Go tests"]);
  const text = await delivered(s);
  assert.ok(text.includes(`- When working in this project: ${PNPM}`), text);
  assert.ok(text.includes("- When running the Go tests: Add `-race`."), text);
  assert.deepEqual((await stored(s)).map((it) => it.provenance.extractor), ["remember", "remember"]);

  assert.match(await decide(s, ["remember", PNPM]), /accepted this already/);
  assert.equal(decisionsOf(s).length, 2);
});

scratchTest("a personal lesson needs no project", async (s) => {
  await s.refused(["remember", PNPM], "no-metaproject");
  await remember(s, [PNPM, "--scope", "user"]);
  assert.match(await delivered(s), /When working in any project: Use pnpm/);
  assert.ok(!s.exists(".metaproject"));
}, { bare: true });

scratchTest("an agent's shell or a pipe leaves a candidate, which is never weak", async (s) => {
  assert.match(await decide(s, ["remember", PNPM], [], AGENT), /Saved as a candidate/);
  assert.match(await s.ok(["remember", "Keep commits small."]), /Saved as a candidate/);
  assert.equal((await s.json(["remember", "Always use pnpm, never npm"], AGENT)).created, false);
  assert.equal(await delivered(s), "");
  const { candidates, hidden } = await s.json("learn review");
  assert.deepEqual(candidates.map((it) => it.provenance.extractor).sort(), ["agent-proposal", "remember"]);
  assert.equal(hidden, 0);
});

scratchTest("only a person brings back what they rejected", async (s) => {
  const { id } = await s.json(["remember", PNPM], AGENT);
  await decide(s, `learn reject ${id}`);
  assert.match(await s.ok(["remember", PNPM], AGENT), /A person has rejected this already/);
  await remember(s, [PNPM], "n", { code: 1 });
  assert.equal((await stored(s))[0].status, "rejected");
  await remember(s, [PNPM]);
  assert.deepEqual((await stored(s)).map((it) => [it.id, it.status]), [[id, "accepted"]]);
});

scratchTest("text that cannot be a lesson is refused, and nothing is stored", async (s) => {
  for (const text of [`Push with ${TOKEN}`, "x".repeat(401), "uv", "Use pnpm\u{e0041} here"]) {
    await s.refused(["remember", text], "learning-text-refused");
  }
  assert.equal((await s.run(["remember", " "])).code, 2);
  assert.deepEqual(await stored(s), []);
});
