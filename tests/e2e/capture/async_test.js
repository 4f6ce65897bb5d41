// Claude Code does not wait for the tool hooks, so `learn extract` fixes what they stored from its transcript.
import assert from "node:assert/strict";
import fs from "node:fs";
import { observationFiles } from "../../../src/learn/capture/files.ts";
import { readSessions } from "../../../src/learn/signals/sessions.ts";
import { awaitToolHooks, runClaude } from "../../support/clients/claude.js";
import { hostOf } from "../../support/host.js";
import { REAL_CLIENT } from "../../support/programs.js";
import { scratchTest } from "../../support/scratch.js";
import { eventsOf, OBSERVATIONS, storedText } from "../../support/sessions.js";

const SETTINGS = ".claude/settings.local.json";
const INSTALL = "integrations install --runtime claude --surface observe";
const OFF = { env: { KERYX_LEARNING: "off" } };

const make = (...targets) => targets.map((name) => ({ tool: "Bash", input: { command: `make ${name}` } }));

function story(s) {
  const host = hostOf(s);
  return readSessions(host, observationFiles(host)).sessions.map(({ calls }) =>
    calls.map(({ facts, turn }) => `${turn} ${facts.commands}`)
  );
}

scratchTest("late and lost events are fixed, but only in turns that the hook observed", async (s) => {
  s.write("Makefile", "%:\n\t@true\n");
  await s.ok(INSTALL);
  // So that only the events that are taken away below are missing.
  awaitToolHooks(s);
  const first = await runClaude(s, { prompt: "A private wish.", steps: make("one", "two", "three", "four") });
  const resume = ["--resume", first.events[0].session_id];
  await runClaude(s, { ...OFF, args: resume, steps: make("unseen") });
  await runClaude(s, { args: resume, steps: make("five") });
  await runClaude(s, { ...OFF, steps: make("apart") });

  // What a busy machine does: one call is lost whole, and one result is stored after all else.
  const [file] = Object.keys(s.tree(OBSERVATIONS));
  const events = eventsOf(s);
  const lost = events.filter(({ inputPreview }) => inputPreview === "make three");
  const late = events.find(({ inputPreview, facts }) => inputPreview === "make one" && facts);
  late.observedAt = new Date().toISOString();
  const store = (all) =>
    s.write(`${OBSERVATIONS}/${file}`, all.map((it) => `${JSON.stringify(it)}\n`).join(""));
  const kept = [...events.filter((event) => event !== late && !lost.includes(event)), late];
  store(kept);

  assert.equal((await s.json("learn extract", OFF)).restored, 0);
  assert.equal((await s.json("learn extract")).restored, 2);
  const whole = [["0 make one", "0 make two", "0 make three", "0 make four", "1 make five"]];
  assert.deepEqual(story(s), whole);
  assert.equal(eventsOf(s).filter(({ toolUseId }) => toolUseId).length, 10);
  assert.doesNotMatch(storedText(s), new RegExp(`private wish|unseen|apart|keryx-test-`));

  // A hook that was still at work during the extract counts once. A damaged mark costs only a second reading.
  store([...kept, ...lost]);
  s.write(".metaproject/data/learning/capture/transcripts.json", "{");
  assert.equal((await s.json("learn extract")).restored, 0);
  assert.deepEqual(story(s), whole);
}, { needs: REAL_CLIENT });

scratchTest("an extract may read no other project's transcripts, and none with capture off", async (s) => {
  const folders = [s.project, `${s.project}/app`, `${s.project}-other`].map((cwd) => {
    const folder = `${s.home}/.claude/projects/${cwd.replace(/[^A-Za-z0-9]/g, "-")}`;
    s.write(`${folder}/a.jsonl`, `${JSON.stringify({ cwd })}\n`);
    return folder;
  });
  const granted = async (options) =>
    (await s.ok("permissions learn extract --json", options)).match(/[^"]*\.claude\/projects[^"]*/g) ?? [];
  assert.deepEqual(await granted(), []);
  fs.mkdirSync(s.path(OBSERVATIONS), { recursive: true });
  assert.deepEqual(await granted(), folders.slice(0, 2));
  assert.deepEqual(await granted(OFF), []);
});

scratchTest("update makes older tool hooks asynchronous, and uninstall removes either form", async (s) => {
  await s.ok(INSTALL);
  const current = s.read(SETTINGS);
  const unawaited = Object.entries(JSON.parse(current).hooks).filter(([, [{ hooks }]]) => hooks[0].async);
  assert.deepEqual(unawaited.map(([event]) => event), ["PreToolUse", "PostToolUse", "PostToolUseFailure"]);
  const older = current.replace(/,\s*"async": true/g, "");
  s.write(SETTINGS, older);
  await s.ok("update");
  assert.equal(s.read(SETTINGS), current);

  for (const text of [current, older, current.replaceAll("true", "false")]) {
    await s.ok(INSTALL);
    s.write(SETTINGS, text);
    if (text !== older) assert.match(await s.ok("update"), /up to date/);
    await s.ok("integrations uninstall --runtime claude --surface observe");
    assert.equal(s.exists(SETTINGS), false);
  }
});
