import assert from "node:assert/strict";
import fs from "node:fs";
import { decisionsOf, lessonFile, seedAccepted, seedLesson, storedLesson } from "../../support/lessons.js";
import { scratchTest } from "../../support/scratch.js";
import { fakeToken, knowledgeFiles, seedProposal, seedSession } from "../../support/workspaces.js";
import { decide, delivered } from "../lessons/support.js";

const AGENT = { env: { CLAUDECODE: "1" } };
const ASKS = "[q]uit:";
const press = (keys) => [...keys].map((key) => [ASKS, key]);
const kinds = async (s) => (await s.json("inbox")).items.map(({ kind }) => kind);
const proposeMemory = (s, more = []) =>
  s.ok(
    ["memory", "new", "decision", "--title", "Retries back off", "--summary", "Cap at 30 s.", ...more],
    AGENT,
  );
const memoryFiles = (s) => ({
  ...s.tree(".metaproject/memory"),
  ...s.tree(".metaproject/data/memory/proposals"),
});
const proposalStatus = async (s) => (await s.json("workspace list-proposals --all"))[0].status;

scratchTest("one inbox lists and decides all three kinds", async (s) => {
  const lesson = seedLesson(s);
  await proposeMemory(s);
  await seedProposal(s);
  assert.deepEqual(await kinds(s), ["lesson", "memory", "proposal"]);
  assert.match(await s.ok(""), /keryx inbox/);
  assert.match((await s.run("doctor")).stdout, /3 items wait for you in `keryx inbox`/);

  const before = s.tree();
  assert.match(
    await s.ok("inbox"),
    /-tags=integration[^]*Retries back off[^]*capped exponential[^]*3 items wait/,
  );
  const asAgent = await s.terminal("inbox", AGENT).finish();
  assert.match(asAgent.screen, /3 items wait/);
  assert.deepEqual(s.tree(), before);

  const screen = await decide(s, "inbox", press("aaaq"));
  assert.match(
    screen,
    /1 of 3[^]*2 of 3 · memory entry[^]*3 of 3 · workspace proposal[^]*3 accepted, 0 rejected/,
  );
  assert.equal(storedLesson(s, lesson).status, "accepted");
  assert.match(await s.ok("memory search retries"), /Retries back off/);
  assert.equal(await proposalStatus(s), "accepted");
  assert.equal(await s.ok("inbox"), "Nothing waits.\n");
});

scratchTest("undo gives a lesson back whole, after an accept, an edit or a reject", async (s) => {
  const lesson = seedLesson(s, { provenance: { extractor: "stated-rule", extractorKind: "deterministic" } });
  const edit = [[ASKS, "e"], ["Situation:", "\r"], ["Action:", "Do something else entirely.\r"]];
  await decide(s, "inbox", [...press("auru"), ...edit, ...press("uq")]);
  const { status, action, ttl } = storedLesson(s, lesson);
  assert.deepEqual([status, action, ttl], ["candidate", lesson.action, lesson.ttl]);
  assert.deepEqual(decisionsOf(s).map(({ action }) => action), [
    "accept",
    "undo",
    "reject",
    "undo",
    "accept",
    "undo",
  ]);
  assert.equal(await delivered(s), "");
  assert.deepEqual(JSON.parse(s.read("../home/.keryx/learning/index.json")), {});
  await s.ok("learn audit");

  // The undone accept must not vouch for a record that is set to accepted by hand.
  await decide(s, "inbox", press("auq"));
  s.write(lessonFile(s, lesson), { ...lesson, status: "accepted", ttl: undefined });
  assert.equal(await delivered(s), "");
});

scratchTest("undo gives a memory entry back byte for byte", async (s) => {
  await proposeMemory(s);
  s.write(
    ".metaproject/memory/decisions/queue.md",
    "\ufeff# One queue\r\n\r\nStatus: draft\r\n\r\nKeep it.\r\n",
  );
  const before = memoryFiles(s);
  assert.match(await decide(s, "inbox", press("aurusaurus")), /0 accepted, 0 rejected, 2 left/);
  assert.deepEqual(memoryFiles(s), before);
  assert.deepEqual(await kinds(s), ["memory", "memory"]);
});

scratchTest("undo leaves a memory entry that was edited meanwhile", async (s) => {
  await proposeMemory(s);
  const terminal = s.terminal("inbox");
  await terminal.answer(ASKS, "a");
  await terminal.expect(ASKS);
  const path = `.metaproject/memory/${Object.keys(s.tree(".metaproject/memory"))[0]}`;
  fs.appendFileSync(s.path(path), "My own words.\n");
  terminal.type("u");
  assert.match((await terminal.finish()).screen, /Nothing was undone/);
  assert.match(s.read(path), /My own words/);
});

scratchTest("a proposal is untouched by a decision that is undone or cut off", async (s) => {
  const { dir } = await seedProposal(s);
  const before = s.tree(dir);
  await decide(s, "inbox", press("auruq"));
  assert.deepEqual(s.tree(dir), before);

  const terminal = s.terminal("inbox");
  await terminal.answer(ASKS, "a");
  await terminal.expect("Not saved yet");
  terminal.child.kill("SIGKILL");
  await terminal.finish();
  assert.deepEqual([s.tree(dir), knowledgeFiles(s)], [before, []]);

  await decide(s, "inbox", [...press("r"), [ASKS, "\x03"]]);
  assert.equal(await proposalStatus(s), "rejected");
});

scratchTest("an answer about a stale lesson can be undone", async (s) => {
  s.write("scripts/check.sh", "true\n");
  const lesson = seedAccepted(s, { action: "Run `scripts/check.sh` first." });
  await decide(s, "inbox");
  fs.rmSync(s.path("scripts/check.sh"));
  assert.match(await decide(s, "inbox", press("ruauq")), /0 accepted, 0 rejected, 1 left/);
  assert.deepEqual(await kinds(s), ["stale-lesson"]);
  await decide(s, "inbox", press("rq"));
  assert.equal(storedLesson(s, lesson).status, "retired");
});

scratchTest(
  "the summary counts kept and retired lessons apart from accepted and rejected ones",
  async (s) => {
    for (const name of ["a", "b", "c"]) {
      s.write(`scripts/${name}.sh`, "true\n");
      seedAccepted(s, { trigger: `When step ${name} is due`, action: `Run \`scripts/${name}.sh\` first.` });
    }
    await decide(s, "inbox");
    fs.rmSync(s.path("scripts"), { recursive: true });
    seedLesson(s);
    assert.match(
      await decide(s, "inbox", press("krraq")),
      /1 accepted, 0 rejected, 1 kept, 2 retired, 0 left/,
    );
  },
);

scratchTest("security findings take their own key and a yes", async (s) => {
  await seedProposal(s, { sessionId: await seedSession(s, { result: fakeToken() }) });
  const screen = await decide(s, "inbox", [...press("af"), ["[y/N]", "n"], ...press("q")]);
  assert.match(screen, /Security findings[^]*then press \[f\]/);
  assert.deepEqual(knowledgeFiles(s), []);
  await decide(s, "inbox", [...press("f"), ["[y/N]", "y"], ...press("q")]);
  assert.equal(await proposalStatus(s), "accepted");
});

scratchTest(
  "--all-projects visits each project, the user's items once, and names what is gone",
  async (s) => {
    seedLesson(s);
    for (const name of ["second", "gone", "old"]) fs.mkdirSync(s.path(`../${name}`));
    for (const cwd of ["../second", "../gone"]) await s.ok("init", { cwd });
    fs.rmSync(s.path("../gone"), { recursive: true });
    await s.ok(["remember", "Use pnpm, never npm."], { cwd: "../second" });
    await proposeMemory(s, ["--scope", "user"]);
    // All that release 1.0.0 left of a project in the user's store.
    fs.mkdirSync(s.path("../old/.metaproject"));
    s.write("../home/.keryx/state/hook-trust/old.json", { schemaVersion: 1, project: s.path("../old") });

    const { projects, user, gone } = await s.json("inbox --all-projects", { cwd: s.home });
    assert.deepEqual(
      projects.map(({ path, items }) => [path, items.length]),
      [[s.path("../old"), 0], [s.project, 1], [s.path("../second"), 1]],
    );
    assert.deepEqual([user.items.length, gone], [1, [s.path("../gone")]]);
    assert.ok(!(await s.ok("permissions inbox --scope project")).includes("second"));

    assert.doesNotMatch(await decide(s, "inbox --all-projects", press("q")), /pnpm/);
    const screen = await decide(s, "inbox --all-projects", press("ananaq"));
    assert.match(screen, /gone: .*gone\n[^]*-tags=integration[^]*pnpm[^]*For all your projects[^]*Retries/);
    assert.match(await delivered(s, { cwd: "../second" }), /pnpm/);
    assert.equal(await s.ok("inbox --all-projects"), "Nothing waits in 3 projects.\n");
  },
);

scratchTest("--all-projects finds a bare repository through a worktree", async (s) => {
  s.git("init -q");
  s.git("commit -q --allow-empty -m start");
  s.git("clone -q --bare . ../bare.git");
  s.git("worktree add -q ../tree main", { cwd: "../bare.git" });
  await s.ok("init", { cwd: "../tree" });
  await s.ok(["remember", "Use pnpm, never npm."], { cwd: "../tree" });
  const { projects } = await s.json("inbox --all-projects");
  assert.deepEqual(projects.map(({ path, items }) => [path, items.length]), [[s.project, 0], [
    s.path("../tree"),
    1,
  ]]);
});

scratchTest("a listing says that events are unread, and never that nothing waits", async (s) => {
  const stdin = JSON.stringify({ hook_event_name: "SessionStart", session_id: "one", cwd: s.project });
  await s.ok("learn observe --hook claude", { stdin });
  for (const words of ["inbox", "learn review"]) {
    assert.match(await s.ok(words), /^1 event is not read yet[^\n]*\n$/);
    assert.equal((await s.json(words)).unreadEvents, 1);
  }
  assert.match(await decide(s, "inbox"), /Nothing waits/);
  assert.equal((await s.json("inbox")).unreadEvents, 0);
});

scratchTest("learn status advises installing hooks only while they are not installed", async (s) => {
  assert.match(await s.ok("learn status"), /integrations install/);
  await s.ok("integrations install --runtime codex --surface observe");
  const text = await s.ok("learn status");
  assert.match(text, /The hooks are installed/);
  assert.doesNotMatch(text, /integrations install/);
});
