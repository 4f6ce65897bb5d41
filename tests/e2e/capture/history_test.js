// Which transcripts an import finds, and what it says of the rest.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { zstdCompressSync } from "node:zlib";
import { scratchTest } from "../../support/scratch.js";
import { bash, edit, eventsOf, payloadOf, storedText, transcript } from "../../support/sessions.js";

const lines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");
const DEEP = `${'{"a":['.repeat(50_000)}${"]}".repeat(50_000)}`;

const SESSIONS = {
  claude: (id, cwd, file) => ({
    [`.claude/projects/${cwd.replace(/[^A-Za-z0-9]/g, "-")}/${id}.jsonl`]: transcript(
      [edit(file, "a", "b")],
      { id, cwd },
    ),
  }),
  codex: (id, cwd, file) => ({ [`.codex/sessions/2026/01/01/rollout-${id}.jsonl`]: rollout(id, cwd, file) }),
  gemini: (id, cwd, file_path) => ({
    [`.gemini/tmp/${id}/.project_root`]: cwd,
    [`.gemini/tmp/${id}/chats/session-1.jsonl`]: lines([{ sessionId: id }, {
      type: "gemini",
      toolCalls: [{ id, name: "write_file", status: "success", args: { file_path, content: "b" } }],
    }]),
  }),
};

function rollout(id, cwd, file = `${cwd}/a.js`) {
  const item = { type: "FileChange", id: `exec-${id}`, changes: { [file]: { type: "add", content: "b\n" } } };
  return lines([{ type: "session_meta", payload: { id, cwd } }, {
    payload: { type: "item_completed", item },
  }]);
}

const editedFiles = (s) =>
  Object.fromEntries(
    eventsOf(s).filter(({ edit }) => edit).map(({ sessionId, facts }) => [sessionId, facts.files]),
  );

for (const [client, session] of Object.entries(SESSIONS)) {
  const write = (s, ...given) => {
    for (const [path, text] of Object.entries(session(...given))) s.write(join(s.home, path), text);
  };

  scratchTest(`${client}: sessions begun in a worktree or through a link are this project's`, async (s) => {
    s.git("init -q");
    s.git("commit -q --allow-empty -m first");
    s.git("worktree add -q ../wt");
    s.git("worktree add -q inner");
    s.write("src/a.js", "");
    fs.symlinkSync(s.project, join(s.dir, "link"));
    fs.mkdirSync(join(s.dir, "other"));
    for (
      const [id, top] of Object.entries({ wt: "wt", inner: "project/inner", link: "link", other: "other" })
    ) {
      write(s, id, join(s.dir, top), join(s.dir, top, "src/a.js"));
    }
    write(s, "below", join(s.dir, "link/src"), join(s.dir, "link/src/a.js"));
    await s.ok(["learn", "import", "--from", client]);
    const files = ["src/a.js"];
    assert.deepEqual(editedFiles(s), { wt: files, inner: files, link: files, below: files });
  });

  scratchTest(`${client}: a session from Windows has its paths made relative`, async (s) => {
    write(s, "win", "c:\\work\\p", "C:\\work\\p\\src\\a.js");
    await s.ok(["learn", "import", "--from", client, s.home]);
    assert.deepEqual(editedFiles(s), { win: ["src/a.js"] });
    assert.doesNotMatch(storedText(s), /work[\\/]+p/);
  });

  scratchTest(
    `${client}: a saved session has its paths made relative, whatever folder it is kept in`,
    async (s) => {
      for (const [path, text] of Object.entries(session("saved", "/srv/app", "/srv/app/a.js"))) {
        s.write(join(s.home, "chats", path), text);
      }
      await s.ok(["learn", "import", "--from", client, join(s.home, "chats")]);
      assert.deepEqual(editedFiles(s), { saved: ["a.js"] });
    },
  );
}

scratchTest("packed and archived rollouts are read, and each file that is not is named", async (s) => {
  const packed = (id) => zstdCompressSync(rollout(id, s.project));
  const run = Uint8Array.of(0x02, 0x00, 0x10, 0x78);
  const files = {
    "sessions/rollout-1.jsonl.zst": packed("packed"),
    "archived_sessions/rollout-2.jsonl": rollout("archived", s.project),
    "archived_sessions/rollout-3.jsonl.zst": packed("both"),
    "sessions/bomb.jsonl.zst": new Blob([
      Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0, 0x38),
      ...Array(20_000).fill(run),
    ]),
    "sessions/cut.jsonl.zst": packed("cut").subarray(0, 40),
    "sessions/wide.jsonl.zst": Uint8Array.of(0x28, 0xb5, 0x2f, 0xfd, 0, 0xa0, 1, 0, 0),
    "sessions/empty.jsonl": "",
    "sessions/other.jsonl": rollout("other", "/srv/other"),
    "sessions/rollout-4.jsonl.gz": "x",
  };
  for (const [name, content] of Object.entries(files)) {
    s.write(join(s.home, ".codex", name), await new Blob([content]).bytes());
  }
  const { passedOver, unreadableFiles } = await s.json("learn import --from codex");
  assert.deepEqual(Object.keys(editedFiles(s)).sort(), ["archived", "both", "packed"]);
  const reasons = [...passedOver, ...unreadableFiles].map((
    { path, reason },
  ) => [path.split("/").at(-1), reason]);
  assert.deepEqual(Object.fromEntries(reasons), {
    "bomb.jsonl.zst": "input-too-large",
    "cut.jsonl.zst": "input-unreadable",
    "wide.jsonl.zst": "input-too-large",
    "empty.jsonl": "no-session",
    "other.jsonl": "other-project",
    "rollout-4.jsonl.gz": "not-a-transcript",
  });
  const { stdout, stderr } = await s.run("learn import --from codex");
  for (const [name] of reasons) assert.ok((stdout + stderr).includes(name), name);
});

scratchTest("a very deeply nested record costs only itself, in every reader and in the hook", async (s) => {
  const gemini = `{"type":"gemini","toolCalls":[{"id":"d","name":"t","status":"success","args":${DEEP}}]}`;
  const call = { type: "function_call", name: "t", call_id: "d", arguments: DEEP };
  const deep = {
    claude:
      `{"type":"assistant","message":{"content":[{"type":"tool_use","id":"d","name":"t","input":${DEEP}}]}}`,
    codex: JSON.stringify({ payload: call }),
    gemini,
  };
  for (const [client, session] of Object.entries(SESSIONS)) {
    const [first, ...rest] = Object.values(session(client, s.project, s.path("a.js"))).at(-1).split("\n");
    s.write(`${client}.jsonl`, [first, deep[client], ...rest].join("\n"));
    const report = await s.json(["learn", "import", "--from", client, `${client}.jsonl`]);
    assert.deepEqual([report.skipped.unreadableLines, report.unreadableFiles], [1, []], client);
    assert.deepEqual(report.passedOver.map(({ reason }) => reason), ["unreadable-lines"]);
  }
  const [, good] = Object.values(SESSIONS.gemini("whole", s.project, s.path("a.js"))).at(-1).split("\n");
  s.write("session-1.json", `{"sessionId":"whole","messages":[${gemini},${good}]}`);
  await s.ok("learn import --from gemini session-1.json");
  assert.deepEqual(Object.keys(editedFiles(s)), ["claude", "codex", "gemini", "whole"]);
  await s.ok("session import claude.jsonl");

  const stdin = payloadOf(bash("make")).replace('"tool_input":{', `"tool_input":{"deep":${DEEP},`);
  const { code, stdout, stderr } = await s.run("learn observe --hook claude", { stdin });
  assert.deepEqual([code, stdout, stderr], [0, "", ""]);
  assert.deepEqual((await s.json("learn status")).dropped.reasons, { "input-too-deep": 1 });
});

scratchTest("a time that no record can hold gives way to the file's own", async (s) => {
  const times = ["-000001-01-01T00:00:00Z", "+010000-01-01T00:00:00Z"];
  for (const [n, at] of times.entries()) s.write(`saved/${n}.jsonl`, transcript([bash("make")], { at }));
  await s.ok("learn import --from claude saved");
  assert.deepEqual(eventsOf(s).map(({ observedAt }) => /^2\d{3}-/.test(observedAt)), Array(6).fill(true));
});
