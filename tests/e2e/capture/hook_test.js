import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../../src/store/digest.ts";
import { pause } from "../../../src/store/timers.ts";
import { KERYX, scratchTest } from "../../support/scratch.js";
import {
  bash,
  edit,
  eventsOf,
  OBSERVATIONS,
  payloadOf,
  recorded,
  storedText,
} from "../../support/sessions.js";
import { until } from "../../support/wait.js";

const HOOK = "learn observe --hook claude";
const CAPTURE = ".metaproject/data/learning/capture";
const day = (ahead = 0) => new Date(Date.now() + ahead * 86_400_000).toISOString().slice(0, 10);

async function hook(s, stdin, options = {}, words = HOOK) {
  assert.deepEqual(await s.run(words, { stdin, ...options }), { code: 0, stdout: "", stderr: "" });
}

scratchTest("an event is stored with keyed digests and facts, and without content", async (s) => {
  const prompt = { hook_event_name: "UserPromptSubmit", session_id: "live", prompt: "my private plan" };
  await hook(s, JSON.stringify(prompt));
  await hook(s, payloadOf(edit(s.path("src/a.js"), "old text", "new text"), { cwd: s.project }));
  await hook(s, payloadOf(bash(`npm test "${s.home}" | tail`, recorded("node_fail").output)));
  const [asked, edited, tested] = eventsOf(s);
  assert.deepEqual([asked.event, asked.inputPreview, asked.outputPreview], ["user-prompt", "", null]);
  assert.equal(edited.inputPreview, '{"file_path":"src/a.js"}');
  assert.deepEqual([tested.inputPreview, tested.facts.outcome], ['npm test "~" | tail', "failed"]);
  const secrets = [
    "private plan",
    "old text",
    "new text",
    s.dir,
    ...["my private plan", "src/a.js", "new text"].map(sha256),
  ];
  for (const text of secrets) assert.ok(!storedText(s).includes(text), text);
  assert.equal(fs.statSync(s.path(`${CAPTURE}/digest.key`)).mode & 0o777, 0o600);
  assert.equal((await s.json("learn observe")).lines, 3);
});

scratchTest("bad input is dropped in silence, and status says why", async (s) => {
  await Promise.all([
    hook(s, ""),
    hook(s, "\x00garbage{"),
    hook(s, "[]"),
    hook(s, '{"hook_event_name":"Notification"}'),
    hook(s, payloadOf(bash("make", "x".repeat(3 << 20)))),
    hook(s, null),
    hook(s, "{}", {}, "learn observe --hook vim --unknown"),
  ]);
  assert.deepEqual(eventsOf(s), []);
  const status = await s.json("learn status");
  assert.deepEqual(status.dropped.reasons, {
    "empty-input": 1,
    "invalid-json": 2,
    "unknown-event": 1,
    "input-too-large": 1,
    "input-timed-out": 1,
    "unknown-client": 1,
  });
  assert.deepEqual([status.writable, status.lastEventAt], [true, null]);
  assert.match(await s.ok("learn status"), /1 input-too-large: the payload was over 1 MiB/);
});

scratchTest("a whole payload on a pipe that stays open still counts", async (s) => {
  const { child, done } = s.start([KERYX, ...HOOK.split(" ")], { stdin: null });
  child.stdin.write(payloadOf(bash("make")));
  assert.equal((await done).code, 0);
  assert.equal(eventsOf(s).length, 1);
});

scratchTest(
  "a hook that is paused past its deadline still takes the payload that waits for it",
  async (s) => {
    const { child, done } = await until(async () => {
      fs.rmSync(s.path(OBSERVATIONS), { recursive: true, force: true });
      const startedAt = Date.now();
      const run = s.start([KERYX, ...HOOK.split(" ")], { stdin: null });
      // It opens the day's file, and then reads.
      await until(() => Object.keys(s.tree(OBSERVATIONS)).length > 0);
      await pause(100);
      Deno.kill(run.child.pid, "SIGSTOP");
      if (Date.now() - startedAt < 1500) return run;
      // So late, it may have rightly given up. Start again.
      run.child.kill("SIGKILL");
      await run.done;
    });
    await pause(2100);
    await new Promise((resolve) => child.stdin.end(payloadOf(bash("make")), resolve));
    Deno.kill(child.pid, "SIGCONT");
    assert.equal((await done).code, 0);
    assert.equal(eventsOf(s).length, 1);
  },
);

scratchTest("only KERYX_LEARNING=off switches it off", async (s) => {
  await hook(s, payloadOf(bash("make")), { env: { KERYX_LEARNING: "off" } });
  assert.deepEqual(s.tree(), {});
  await hook(s, payloadOf(bash("make")), { env: { KERYX_LEARNING: "OFF" } });
  assert.equal(eventsOf(s).length, 1);
});

scratchTest("without a project nothing is created; CLAUDE_PROJECT_DIR can name one", async (s) => {
  s.git("init -q");
  await hook(s, payloadOf(bash("make")), { env: { CLAUDE_PROJECT_DIR: s.project } });
  assert.deepEqual([s.exists(".metaproject"), s.tree(s.home)], [false, {}]);
  fs.mkdirSync(s.path(".metaproject"));
  await hook(s, payloadOf(bash("make")), { cwd: s.home, env: { CLAUDE_PROJECT_DIR: s.project } });
  assert.equal(eventsOf(s).length, 1);
}, { bare: true });

scratchTest("a linked worktree's events land in the main checkout, as the same project", async (s) => {
  s.git("init -q");
  s.git("commit -q --allow-empty -m start");
  s.git("worktree add -q ../wt");
  await hook(s, payloadOf(edit(s.path("a.js"), "1", "2")));
  await hook(s, payloadOf(edit(s.path("../wt/a.js"), "1", "2")), {
    cwd: "../wt",
    env: { CLAUDE_PROJECT_DIR: s.path("../wt") },
  });
  const [main, linked] = eventsOf(s);
  assert.deepEqual([linked.project, linked.edit, s.exists("../wt/.metaproject")], [
    main.project,
    main.edit,
    false,
  ]);
});

scratchTest("no link leads the hook out of the project", async (s) => {
  const outside = join(s.dir, "outside");
  for (const link of [".metaproject/data", OBSERVATIONS, CAPTURE, `${OBSERVATIONS}/${day()}.jsonl`]) {
    for (const dir of [outside, s.path(".metaproject")]) fs.rmSync(dir, { recursive: true, force: true });
    for (const dir of [outside, s.path(`${link}/..`)]) fs.mkdirSync(dir, { recursive: true });
    fs.symlinkSync(link.endsWith(".jsonl") ? join(outside, "file") : outside, s.path(link));
    await hook(s, payloadOf(bash("make")));
    const { writable, problems } = await s.json("learn status");
    assert.deepEqual(
      [writable, problems[0].reason, fs.readdirSync(outside)],
      [false, "symlink-refused", []],
      link,
    );
  }
});

scratchTest("a disk that takes no more is survived, and leaves no torn line in the way", async (s) => {
  await hook(s, payloadOf(bash("make")));
  // A file size limit fails a write as a full disk does, and needs no privileges.
  const limited = ["sh", "-c", `trap '' XFSZ; ulimit -f 1; exec "$0" ${HOOK}`, KERYX];
  const result = await s.start(limited, { stdin: payloadOf(bash("make all")) }).done;
  assert.deepEqual([result.code, result.stdout], [0, ""]);
  await hook(s, payloadOf(bash("make clean")));
  assert.equal(
    JSON.parse(s.read(`${OBSERVATIONS}/${day()}.jsonl`).trim().split("\n").at(-1)).inputPreview,
    "make clean",
  );
  assert.equal((await s.json("learn status")).dropped.total, 1);
});

scratchTest("two hooks for one call count once, and a held learn.lock delays neither", async (s) => {
  s.write(".metaproject/data/learning/learn.lock", "");
  const lock = Deno.openSync(s.path(".metaproject/data/learning/learn.lock"), { write: true });
  lock.lockSync(true);
  const stop = (prompt_id) => JSON.stringify({ hook_event_name: "Stop", session_id: "live", prompt_id });
  const call = payloadOf(bash("make"));
  for (const stdin of [call, call, stop("a"), stop("a"), stop("b")]) await hook(s, stdin);
  lock.close();
  assert.deepEqual(eventsOf(s).map(({ event }) => event), ["tool-complete", "turn-stop", "turn-stop"]);
});

scratchTest("a full day rolls over to the next day's file", async (s) => {
  s.write(`${OBSERVATIONS}/${day()}.jsonl`, "{}\n".repeat(4999));
  for (const command of ["last", "first", "second"]) await hook(s, payloadOf(bash(command)));
  const lines = (name) => s.read(`${OBSERVATIONS}/${name}.jsonl`).trim().split("\n").length;
  assert.deepEqual([lines(day()), lines(day(1))], [5000, 2]);
});

scratchTest("200 hooks at once give 200 whole lines", async (s) => {
  await Promise.all(
    Array.from({ length: 200 }, (_, n) => hook(s, payloadOf(bash(`make t${n}`, "x".repeat(300))))),
  );
  assert.equal(new Set(eventsOf(s).map(({ inputPreview }) => inputPreview)).size, 200);
  assert.equal(eventsOf(s).length, 200);
});
