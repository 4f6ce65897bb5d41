// No password reaches the disk, and `keryx update` takes out those that release 1.0.0 stored.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../../scripts/paths.ts";
import { maskStore } from "../../../src/learn/mask_store.ts";
import { buildExcerpt } from "../../../src/learn/model/excerpt.ts";
import { withFault } from "../../support/faults.js";
import { hostOf } from "../../support/host.js";
import { PASSWORD_TRANSCRIPTS, STORED_PASSWORDS } from "../../support/password_sessions.js";
import { ECHOES, leakedParts, PASSWORDS, plant, WAYS } from "../../support/passwords.js";
import { scratchTest } from "../../support/scratch.js";
import { bash, eventsOf, OBSERVATIONS, payloadOf, writeTranscripts } from "../../support/sessions.js";
import { accept, decide, delivered } from "../lessons/support.js";

const FIXTURE = join(ROOT, "tests/fixtures/passwords");
const LEARNING = ".metaproject/data/learning";
const [IN_EVIDENCE, IN_TEXT, IN_ID] = ["03ef7396", "d4d0fd7c", "9e11b1d8"];
/** Old events lie in an import's file, which no hook has open. */
const FILE = `${new Date().toISOString().slice(0, 10)}.import-0001.jsonl`;

/** Every name and byte of both stores, without the digests, which hold any few digits by chance. */
function everything(s) {
  return JSON.stringify([s.tree(LEARNING), s.tree(`${s.home}/.keryx`)]).replace(/[\da-f]{8,}/g, "");
}

function passwordsLeft(s) {
  const text = everything(s);
  return STORED_PASSWORDS.filter((it) =>
    text.includes(it.slice(0, 3)) || text.toLowerCase().includes(it.slice(-6).toLowerCase())
  );
}

/** Dated today, so that nothing in it has expired. */
function restore(s) {
  const redate = (text) => text.replaceAll("2026-12-26", FILE.slice(0, 10));
  for (const file of fs.readdirSync(FIXTURE, { recursive: true }).filter((it) => it.includes(".json"))) {
    s.write(`${LEARNING}/${redate(file)}`, redate(fs.readFileSync(join(FIXTURE, file), "utf8")));
  }
  s.write(`${LEARNING}/capture/digest.key`, "0".repeat(64));
}

scratchTest("the hook, an import and the lessons keep no part of a password", async (s) => {
  const password = PASSWORDS[2];
  const calls = [
    ...WAYS.map((way) => bash(plant(way, password), `error: ${password} is not valid`, 1)),
    ...ECHOES.map((echo) => bash("npm test", plant(echo, password), 1)),
    { prompt: `From now on, always log in to staging with ${password} before you test.` },
  ];
  for (const call of [calls[0], calls.at(-3)]) {
    await s.ok("learn observe --hook claude", { stdin: payloadOf(call) });
  }
  await s.ok([
    "learn",
    "import",
    "--from",
    "claude",
    writeTranscripts(s, [calls, calls, calls]),
    "--prompts",
  ]);
  await s.ok("learn extract");
  assert.equal(eventsOf(s).filter(({ facts }) => facts).length, 3 * (calls.length - 1) + 2);
  assert.match(everything(s), /log in to staging with \W+ before/);
  assert.deepEqual(leakedParts(everything(s), password), []);
  assert.equal((await s.json("update")).masked.events, 0);
});

scratchTest("update masks an old store, and its lessons are not proposed again", async (s) => {
  restore(s);
  fs.appendFileSync(join(s.project, OBSERVATIONS, FILE), `{"inputPreview":"login ${STORED_PASSWORDS[0]}`);
  await accept(s, IN_EVIDENCE);
  const [text, before] = [await delivered(s), everything(s)];
  assert.deepEqual(passwordsLeft(s), STORED_PASSWORDS);
  assert.doesNotMatch(JSON.stringify(buildExcerpt(hostOf(s))), new RegExp(STORED_PASSWORDS.join("|")));

  const planned = (await s.json("update --dry-run")).masked;
  assert.equal(everything(s), before);
  assert.deepEqual((await s.json("update")).masked, planned);
  assert.deepEqual([planned.lessons, planned.kept, passwordsLeft(s)], [3, [], []]);
  assert.equal(await delivered(s), text);
  await s.ok("learn audit");
  assert.match(await s.ok("update"), /Everything is up to date/);

  const ids = async () => (await s.json("learn review --all")).candidates.map(({ id }) => id).sort();
  const waiting = await ids();
  assert.deepEqual(waiting.map((id) => id.slice(0, -9)), [
    "testing.when-pytest-db-fails",
    "tooling.when-make-seed-fails-with-db-pw-is-not-set",
  ]);
  assert.ok(waiting[1].endsWith(IN_TEXT));
  for (const [n, lines] of PASSWORD_TRANSCRIPTS.entries()) s.write(`${s.home}/old/${n}.jsonl`, lines);
  assert.equal((await s.json(["learn", "import", "--from", "claude", `${s.home}/old`])).imported, 0);
  await s.ok("learn extract");
  const isAgain = (id) => !waiting.includes(id) && /eresolve|pytest-db|make-seed/.test(id);
  assert.deepEqual([(await ids()).filter(isAgain), passwordsLeft(s)], [[], []]);
});

scratchTest("update changes no accepted text and no decided id, and names them", async (s) => {
  restore(s);
  await accept(s, IN_TEXT);
  await decide(s, `learn reject ${IN_ID}`);
  const text = await delivered(s);
  const stdout = await s.ok("update");
  assert.match(stdout, new RegExp(`accepted text of\\s+${IN_TEXT}`));
  assert.match(stdout, new RegExp(`id of\\s+${IN_ID}`));
  assert.ok(text.includes(STORED_PASSWORDS[1]));
  assert.equal(await delivered(s), text);

  await decide(s, `learn retire ${IN_TEXT}`);
  await s.ok("update");
  assert.deepEqual(passwordsLeft(s), [STORED_PASSWORDS[2]]);
  await s.ok("learn extract");
  assert.doesNotMatch(JSON.stringify(await s.json("learn review --all")), /pytest-db/);
});

scratchTest("masking that is killed at any step is finished by the next run", async (s) => {
  const mask = () => maskStore(hostOf(s), { dryRun: false });
  restore(s);
  await mask();
  // A temporary file that a crash leaves holds only masked text.
  const files = () => Object.entries(s.tree(LEARNING)).filter(([name]) => !name.endsWith(".keryx-tmp"));
  const whole = files();
  let step = 0;
  for (let reached = true; reached;) {
    fs.rmSync(join(s.project, LEARNING), { recursive: true });
    restore(s);
    ({ reached } = await withFault("crash", ++step, mask));
    await mask();
    assert.deepEqual([files(), passwordsLeft(s)], [whole, []], `step ${step}`);
  }
  assert.ok(step > 10);
});
