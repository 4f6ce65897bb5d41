import assert from "node:assert/strict";
import { runClaude } from "../../support/clients/claude.js";
import { REAL_CLIENT } from "../../support/programs.js";
import { scratchTest } from "../../support/scratch.js";
import { decide, delivered, TOKEN } from "./support.js";

const IMPORT = "learn import --from claude-memory";
const note = (type, body) =>
  `---\nname: a\ndescription: A note\nmetadata:\n  type: ${type}\n---\n\n${body}\n`;

scratchTest("the notes in the folder that Claude Code names become candidates", async (s) => {
  s.git("init -q");
  s.git("commit -q --allow-empty -m start");
  s.git("worktree add -q ../second");
  assert.match(await s.ok(IMPORT), /Found no memory file/);
  const { events } = await runClaude(s, { cwd: "../second" });
  const dir = events.find((event) => event.memory_paths).memory_paths.auto;
  s.write(`${dir}/MEMORY.md`, "- [Package manager](pm.md) — pnpm\n");
  s.write(`${dir}/pm.md`, note("feedback", "Use pnpm, never npm.\n\n**Why:** one lock file"));
  s.write(`${dir}/db.md`, note("project", "The test database listens on port 5433."));
  const before = s.tree(dir);

  assert.match(await s.ok(IMPORT, { cwd: "../second" }), /Made 2 candidates from 3 memory files/);
  const { candidates } = await s.json("learn review");
  assert.deepEqual(candidates.map((it) => it.action), [
    "Use pnpm, never npm.",
    "The test database listens on port 5433.",
  ]);
  assert.equal(await delivered(s), "");
  await decide(s, `learn reject ${candidates[0].id}`);
  const { created, known } = await s.json(IMPORT);
  assert.deepEqual({ created, known }, { created: [], known: 2 });
  assert.deepEqual(s.tree(dir), before);
}, { needs: REAL_CLIENT });

scratchTest("a bad note costs only itself, and what has no room comes with the next import", async (s) => {
  s.write("AGENTS.md", "Name branches after rivers.\n");
  const ports = Array.from({ length: 101 }, (_, n) => `- Service ${n} needs a restart`);
  s.write("../notes/MEMORY.md", `\ufeff## Ops\r\n- Name branches after rivers\r\n${ports.join("\r\n")}`);
  s.write("../notes/key.md", note("reference", `Push with ${TOKEN}`));
  const { created, known, deferred, skipped } = await s.json(`${IMPORT} ../notes`);
  assert.deepEqual([created.length, known, deferred], [100, 1, 1]);
  assert.deepEqual(skipped.map(({ reason }) => reason), ["learning-text-refused"]);
  assert.ok(!Object.values(s.tree()).join().includes(TOKEN));

  await decide(s, `learn reject ${created[0]}`);
  assert.equal((await s.json(`${IMPORT} ../notes`)).created.length, 1);
  await s.refused(`${IMPORT} ../absent`, "input-not-found");
  assert.equal((await s.run(`${IMPORT} --prompts`)).code, 2);
});
