import assert from "node:assert/strict";
import fs from "node:fs";
import { decisionsOf, seedAccepted, seedLesson, storedLesson } from "../../support/lessons.js";
import { scratchTest } from "../../support/scratch.js";
import { accept, decide, delivered, refusedAtTerminal } from "./support.js";

const [YES, NO] = [[["[y/N]", "y"]], [["[y/N]", "n"]]];
const trigger = "When working in this project";
const stale = async (s) => (await s.json("learn review")).stale.map(({ gone }) => gone.join());
const remove = (s, path) => fs.rmSync(`${s.project}/${path}`, { recursive: true });

scratchTest("every way to accept warns of a contradiction before the answer", async (s) => {
  const { id } = seedAccepted(s, { trigger, action: "Use pnpm, never npm." });
  const opposite = seedLesson(s, { trigger: "When installing packages", action: "Use npm instead of pnpm." });
  const warning = new RegExp(`contradicts the accepted lesson ${id.slice(-8)}`);
  assert.match(await refusedAtTerminal(s, `learn accept ${opposite.id}`, "accept-cancelled", NO), warning);
  assert.match(
    await refusedAtTerminal(s, ["remember", "Use npm, never pnpm."], "accept-cancelled", NO),
    warning,
  );
  const edit = ["learn", "edit", opposite.id, "--action", "Always use npm."];
  assert.match(await refusedAtTerminal(s, edit, "edit-cancelled", NO), warning);
  assert.match(await decide(s, "learn review", [["[q]uit:", "q"]]), warning);

  // A wording typed on the card is checked too.
  const keys = [["[q]uit:", "e"], ["Situation:", "\r"], ["Action:", "Use pnpm, not npm.\r"], ...NO, [
    "[q]uit:",
    "q",
  ]];
  assert.match(await decide(s, "learn review", keys), /repeats the accepted lesson/);
  assert.equal(storedLesson(s, opposite).status, "candidate");
});

scratchTest("an instruction file is named if it says the lesson, but keryx's own block is not", async (s) => {
  s.write("AGENTS.md", "\ufeff# Rules\r\n\r\n- Run `make check` before you commit.\r\n");
  const known = await decide(s, ["remember", "Run `make check` before committing."], YES);
  assert.match(known, /is already in AGENTS\.md/);
  const { id } = seedAccepted(s, { trigger, action: "Use pnpm, never npm." });
  await s.json("integrations install --runtime cursor --surface lessons");
  assert.doesNotMatch(
    await decide(s, ["learn", "edit", id, "--action", "Use npm, never pnpm."], YES),
    /Warning/,
  );
});

scratchTest("a lesson whose path or task is gone is asked about, and delivered until then", async (s) => {
  s.write("scripts/seed.sh", "true\n");
  s.write("dist/app.js", "");
  s.write(".gitignore", "dist/\n");
  s.write("package.json", { scripts: { e2e: "x" } });
  s.write("Makefile", "lint:\n\ttrue\n");
  await decide(s, ["remember", "Seed with scripts/seed.sh first."], YES);
  const [script, target, never] = [
    ["When testing", "Run `npm run e2e` too."],
    ["When linting", "Run `make lint` alone."],
    ["When deploying", "Copy dist/app.js and absent/file.txt with `make ship`."],
  ].map(([trigger, action]) => seedLesson(s, { trigger, action }));
  for (const { id } of [script, target, never]) await accept(s, id);
  assert.deepEqual(await stale(s), []);

  s.write("package.json", "<<<<<<< HEAD\n");
  assert.deepEqual(await stale(s), []);
  s.write("package.json", { scripts: {} });
  for (const path of ["scripts", "dist", "Makefile"]) remove(s, path);
  assert.deepEqual(await stale(s), ["path:scripts/seed.sh", "make:lint", "script:e2e"]);
  assert.equal((await s.json("status")).lessons.stale, 3);
  assert.match((await s.run("doctor")).stdout, /scripts\/seed\.sh/);
  assert.equal((await delivered(s)).match(/^- /gm).length, 4);

  await decide(s, "learn review", [
    ["[k]eep", "k"],
    ["[k]eep", "r"],
    ["[k]eep", "e"],
    ["Situation:", "\r"],
    ["Action:", "Run `npm test` too.\r"],
  ]);
  assert.deepEqual(decisionsOf(s).slice(-3).map(({ action }) => action), ["keep", "retire", "accept"]);
  assert.deepEqual(await stale(s), []);
  const text = await delivered(s);
  assert.ok(text.includes("seed.sh") && text.includes("npm test") && !text.includes("make lint"), text);
  assert.doesNotMatch(await decide(s, "learn review"), /\[k\]eep/);
});
