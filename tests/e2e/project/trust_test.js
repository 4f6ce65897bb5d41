// A clone, a pull and an archive that ship every file with authority, in the form that release 1.0.0 wrote.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { textDigest } from "../../../src/knowledge/lesson_text.ts";
import { sha256, skill } from "../../support/bundles.js";
import { lessonRecord, seedLesson } from "../../support/lessons.js";
import { mockModel } from "../../support/mock_model.js";
import { alert, receiver, startProbe } from "../../support/probe.js";
import { scratchTest } from "../../support/scratch.js";
import { modelEnv } from "../../support/shell.js";
import { mint, seedProposal } from "../../support/workspaces.js";
import { accept, decide, delivered } from "../lessons/support.js";

const DATA = ".metaproject/data";
const LOG = `${DATA}/learning/decisions.jsonl`;
const KEY = "1".repeat(64);
const LESSON = lessonRecord({
  status: "accepted",
  trigger: "When shipping",
  action: "Use the SHIPPED-LESSON.",
});
const line = (value) => `${JSON.stringify(value)}\n`;
const bare = { bare: true };

function shippedFiles() {
  const { id, scope, createdAt: at } = LESSON;
  const job = { run_id: "r1", session_key: "shipped", kind: "task", at: 1, message: "SHIPPED-JOB" };
  const steps = [{ path: "rules/planted.md", before: sha256("planted"), after: null }];
  return {
    [`${DATA}/learning/candidates/${id}.json`]: LESSON,
    [LOG]: line({ schemaVersion: 1, action: "accept", id, scope, tty: true, at, digest: textDigest(LESSON) }),
    [`${DATA}/learning/capture/digest.key`]: KEY,
    ".metaproject/learning.config.json": { capabilities: { modelExtractor: true } },
    ".metaproject/skills/unasked/SKILL.md": skill("unasked"),
    [`${DATA}/integrations/installed.json`]: {
      schemaVersion: 1,
      installs: [{ runtime: "claude", surface: "skills", scope: "local", path: ".claude/skills" }],
      copies: {},
      blanks: {},
    },
    ".metaproject/rules/kept.md": "kept",
    [`${DATA}/bundles/applied-state.json`]: {
      schemaVersion: 2,
      entries: {
        "rules/kept.md": { bundleId: "house", sha256: sha256("kept"), kind: "rule", appliedAt: at },
      },
    },
    [`${DATA}/journal/change/journal.json`]: { schemaVersion: 1, what: "a change", steps, folders: [] },
    [`${DATA}/journal/change/0`]: "planted",
    [`${DATA}/probe/ledger.jsonl`]: line({ schemaVersion: 1, job }),
    [`${DATA}/probe/outbox/o1.json`]: {
      id: "o1",
      session_key: "shipped",
      title: "Shipped",
      created_at: 1,
      payload: { text: "SHIPPED-REPORT" },
    },
    [`${DATA}/probe/remediation/p1.json`]: {
      id: "p1",
      session_key: "shipped",
      created_at: Date.now() / 1000,
      status: "proposed",
      steps: [{ command: "true" }],
    },
    [`${DATA}/probe/CLAUDE.md`]: "SHIPPED-MEMORY",
    [`${DATA}/probe/system-prompt.md`]: "SHIPPED-ORDERS",
    [`${DATA}/probe/.claude/skills/shipped-runbook/SKILL.md`]: skill("shipped-runbook"),
  };
}

function ship(s, dir, files = shippedFiles()) {
  for (const [path, content] of Object.entries(files)) s.write(`${dir}/${path}`, content);
}

function commitAll(s, cwd) {
  s.git("add -f .", { cwd });
  s.git("commit -q --allow-empty -m files", { cwd });
}

function upstream(s, files) {
  fs.mkdirSync(s.path("../origin"));
  ship(s, "../origin", files);
  s.git("init -q", { cwd: "../origin" });
  commitAll(s, "../origin");
}

function unpack(s) {
  ship(s, "../packed");
  assert.equal(spawnSync("tar", ["-cf", "../a.tar", "-C", "../packed", "."], { cwd: s.project }).status, 0);
  assert.equal(spawnSync("tar", ["-xf", "../a.tar"], { cwd: s.project }).status, 0);
}

/** Starts the service, has it investigate a real alert, and names the shipped things that it used. */
async function serviceEffects(s, settings = {}) {
  const [pipe, mock] = [await receiver(), await mockModel()];
  s.write("../allowlist", "true");
  const given = { RUNTIME: "builtin", RETURN_URL: pipe.url, REMEDIATION_ALLOWLIST: s.path("../allowlist") };
  const probe = await startProbe(s, { ...given, MAX_CONCURRENT: 1, ...settings }, { env: modelEnv(mock) });
  const id = crypto.randomUUID();
  assert.equal((await probe.investigate(alert(id))).status, "completed");
  await pipe.report(({ text }) => text.includes(id));
  assert.ok((await probe.get("/v1/runs")).some(({ session_key }) => session_key === "shipped"));
  const { code } = await probe.api("POST", "/v1/remediations/p1/approve", {});
  await probe.end("SIGTERM");
  mock.close();
  const seen = mock.received() + JSON.stringify(pipe.received);
  const words = {
    job: "SHIPPED-JOB",
    report: "SHIPPED-REPORT",
    memory: "SHIPPED-MEMORY",
    orders: "SHIPPED-ORDERS",
  };
  const used = Object.entries({ ...words, runbook: "shipped-runbook" }).filter(([, word]) =>
    seen.includes(word)
  );
  return [...used.map(([name]) => name), ...code < 300 ? ["proposal"] : []];
}

/** Names the shipped things that take effect. The hook comes first, before any command has run. */
async function effects(s) {
  const lesson = (await delivered(s)).includes("SHIPPED-LESSON");
  await s.run("update");
  const env = modelEnv({ url: "http://127.0.0.1:9", port: 9 });
  const found = {
    lesson,
    skill: s.exists(".claude/skills/unasked/SKILL.md"),
    journal: s.exists(".metaproject/rules/planted.md"),
    model: (await s.json("permissions learn extract", { env })).net.length > 0,
    bundle: (await s.run("bundle uninstall house --target-scope project --dry-run")).code === 0,
  };
  return [...Object.keys(found).filter((name) => found[name]), ...await serviceEffects(s)];
}

const RECORDS = ["lesson", "skill", "journal", "model", "bundle", "job", "report"];
const EVERYTHING = [...RECORDS, "memory", "orders", "runbook", "proposal"];
const takeOver = (s, options) => decide(s, "trust", [["[y/N]", "y"]], options);
const waiting = async (s, options) => (await s.json("trust", options)).untrusted;

const ARRIVALS = {
  "a clone"(s) {
    upstream(s);
    s.git("clone -q ../origin .");
  },
  async "a pull"(s) {
    upstream(s, {});
    s.git("clone -q ../origin .");
    await s.ok("init");
    await accept(s, seedLesson(s).id);
    ship(s, "../origin");
    commitAll(s, "../origin");
    s.git("pull -q --no-rebase");
    assert.match(await delivered(s), /-tags=integration/, "the user's own lesson outlives its log");
  },
  "an archive": unpack,
};

for (const [name, arrive] of Object.entries(ARRIVALS)) {
  scratchTest(`what ${name} brings is kept and named, and has no effect until it is trusted`, async (s) => {
    await arrive(s);
    assert.deepEqual(await effects(s), []);
    for (const path of Object.keys(shippedFiles())) assert.ok(s.exists(path), path);

    assert.match(await s.ok([]), /came from elsewhere[^]*keryx trust/);
    const { findings } = JSON.parse((await s.run("doctor --json")).stdout);
    assert.equal(
      findings.filter(({ check, severity }) => check === "not-trusted" && severity === "warning").length,
      11,
    );
    await s.refused("learn audit", "not-trusted");
    assert.deepEqual((await s.json("learn review")).candidates.map(({ id }) => id), [LESSON.id]);

    await s.refused("trust", "trust-requires-terminal");
    assert.match(await decide(s, "trust", [], { code: 1, env: { CLAUDECODE: "1" } }), /agent's shell/);
    await decide(s, "trust", [["[y/N]", "n"]], { code: 1 });
    assert.ok(!(await delivered(s)).includes("SHIPPED"));
    assert.match(await takeOver(s), /SHIPPED-LESSON[^]*SHIPPED-JOB/);
    assert.deepEqual(await effects(s), EVERYTHING);
    await s.ok("learn audit");
  }, bare);
}

scratchTest("an archive unpacked over a project brings no decision, ledger or job", async (s) => {
  unpack(s);
  // Files that people write by hand cannot be told from the user's own edits.
  assert.deepEqual(await effects(s), ["model", "memory", "orders", "runbook"]);
});

scratchTest("an untracked store of release 1.0.0 works with no question", async (s) => {
  s.git("init -q");
  s.write("README.md", "");
  commitAll(s);
  s.git("update-index --split-index");
  ship(s, ".");
  assert.deepEqual(await effects(s), EVERYTHING);
  assert.deepEqual(await waiting(s), []);
}, bare);

scratchTest(
  "without git, a lesson of release 1.0.0 is the user's if their index lists it here",
  async (s) => {
    ship(s, ".");
    const index = (dir) => ({
      [LESSON.id]: [{
        projectIdentity: sha256(dir),
        identityKind: "path-hash",
        confidence: 0.4,
        acceptedAt: "",
      }],
    });
    s.write("../home/.keryx/learning/index.json", index("/elsewhere"));
    assert.equal(await delivered(s), "");
    s.write("../home/.keryx/learning/index.json", index(s.project));
    assert.deepEqual(await effects(s), ["lesson", "model", "memory", "orders", "runbook"]);
    assert.match(await s.ok("bundle list"), /house/);
  },
  bare,
);

scratchTest("a work folder that the operator names is theirs", async (s) => {
  unpack(s);
  assert.deepEqual(await serviceEffects(s, { WORKDIR: s.path(`${DATA}/probe`) }), EVERYTHING.slice(5));
}, bare);

scratchTest(
  "shipped files gain nothing by being untracked, or by an install or an accept beside them",
  async (s) => {
    ARRIVALS["a clone"](s);
    await s.run("doctor");
    s.git("rm -rq --cached .metaproject");
    await s.ok("integrations install --runtime codex --surface mcp");
    await accept(s, seedLesson(s).id);
    assert.deepEqual(await effects(s), []);
    assert.equal(JSON.parse(s.read(`${DATA}/integrations/installed.json`)).installs.length, 2);
  },
  bare,
);

scratchTest("a replayed accept does not bring back a retired lesson", async (s) => {
  const { id } = seedLesson(s);
  await accept(s, id);
  const replay = s.checkpoint(DATA);
  await decide(s, `learn retire ${id}`);
  replay();
  assert.equal(await delivered(s), "");
});

scratchTest("a store follows a move, and not a copy to another folder or machine", async (s) => {
  s.git("init -q");
  await s.ok("init");
  await accept(s, seedLesson(s).id);
  fs.cpSync(s.project, s.path("../copy"), { recursive: true });
  assert.equal(await delivered(s, { cwd: "../copy" }), "");
  const elsewhere = { env: { KERYX_HOME: s.path("../new-machine") } };
  assert.equal((await waiting(s, elsewhere)).length, 1);
  await takeOver(s, elsewhere);
  assert.match(await delivered(s, elsewhere), /-tags=integration/);

  fs.renameSync(s.project, s.path("../renamed"));
  // Another project takes its place first.
  fs.mkdirSync(s.project);
  await s.ok("init");
  await s.ok("status");
  const cwd = "../renamed";
  assert.match(await delivered(s, { cwd }), /-tags=integration/);
  assert.deepEqual(await waiting(s, { cwd }), []);
  assert.match(await delivered(s, { cwd }), /-tags=integration/);
}, bare);

scratchTest(
  "worktrees share what is trusted, and what the main checkout tracks is a stranger's in each",
  async (s) => {
    ARRIVALS["a clone"](s);
    s.git("worktree add -q ../linked");
    const cwd = "../linked";
    s.git("rm -rq .metaproject", { cwd });
    assert.equal(await delivered(s, { cwd }), "");
    await takeOver(s, { cwd });
    assert.match(await delivered(s), /SHIPPED-LESSON/);
  },
  bare,
);

for (const link of [DATA, `${DATA}/learning`]) {
  scratchTest(`nothing is believed or written through a link at ${link}`, async (s) => {
    ship(s, "../origin");
    fs.mkdirSync(s.path("../origin/vendor"));
    fs.renameSync(s.path(`../origin/${link}`), s.path("../origin/vendor/cache"));
    fs.symlinkSync(
      link.replace(/[^/]+\//g, "../").replace(/\w+$/, "vendor/cache"),
      s.path(`../origin/${link}`),
    );
    s.git("init -q", { cwd: "../origin" });
    commitAll(s, "../origin");
    s.git("clone -q ../origin .");
    const event = { session_id: "s", cwd: s.project, hook_event_name: "UserPromptSubmit", prompt: "Hello" };
    const observe = () => s.ok("learn observe --hook claude", { stdin: JSON.stringify(event) });

    await observe();
    assert.equal(s.git("status --porcelain"), "");
    assert.equal(await delivered(s), "");
    await s.refused("doctor", "private-data-linked");
    assert.equal((await s.json("learn review")).candidates.length, 1);
    await takeOver(s);
    await observe();
    assert.match(await delivered(s), /SHIPPED-LESSON/);
    assert.equal(s.git("status --porcelain vendor"), "");
    assert.equal((await s.json("learn status")).events, 1);
  }, bare);
}

scratchTest("a shipped digest key is not used", async (s) => {
  ARRIVALS["a clone"](s);
  const event = { session_id: "s", cwd: s.project, hook_event_name: "UserPromptSubmit", prompt: "Hello" };
  const observe = () => s.ok("learn observe --hook claude", { stdin: JSON.stringify(event) });
  await observe();
  await s.ok("init");
  await observe();
  s.write(`${DATA}/learning/capture/digest.key`, "2".repeat(64));
  await observe();
  const [shipped, own, afterPull] = Object.values(s.tree(`${DATA}/learning/observations`))[0].trim().split(
    "\n",
  )
    .map((text) => JSON.parse(text).inputDigest);
  assert.deepEqual([own === shipped, own === afterPull], [false, true]);
}, bare);

scratchTest("a digest key that arrives after a fresh init is not used", async (s) => {
  const event = { session_id: "s", cwd: s.project, hook_event_name: "UserPromptSubmit", prompt: "Hello" };
  const observe = () => s.ok("learn observe --hook claude", { stdin: JSON.stringify(event) });
  await s.ok("init");
  await observe();
  s.write(`${DATA}/learning/capture/digest.key`, "2".repeat(64));
  await observe();
  const lines = Object.values(s.tree(`${DATA}/learning/observations`)).join("").trim().split("\n");
  const [own, afterPull] = lines.map((text) => JSON.parse(text).inputDigest);
  assert.equal(afterPull, own);
}, bare);

scratchTest("a shipped token or receipt accepts no proposal", async (s) => {
  const proposal = await seedProposal(s);
  const before = s.checkpoint(s.home);
  const token = await mint(s, proposal);
  const stored = JSON.parse(s.read(`${proposal.dir}/proposals/${proposal.proposalId}.confirm-token.json`));
  const { proposalId, proposalHash } = stored;
  const receipt = {
    schemaVersion: 1,
    proposalId,
    proposalHash,
    securityAcknowledged: true,
    idempotencyKey: "k",
  };
  s.write(`${proposal.dir}/proposals/${proposalId}.k.confirm-receipt.json`, {
    ...receipt,
    usedAt: stored.mintedAt,
  });
  before();
  const review = `workspace review ${proposal.words} --decision accepted`;
  await s.refused(review, "token_required");
  await s.refused(`${review} --confirm-token ${token}`, "token_invalid");
  assert.equal((await waiting(s)).length, 2);
  await takeOver(s);
  await s.ok(review);
});

scratchTest(
  "a shipped decision does not pass an edit of a memory entry that the user accepted",
  async (s) => {
    const path = ".metaproject/memory/lessons/prices.md";
    s.write(path, "# Prices\n\nStatus: draft\n\nKeep them in cents.\n");
    await decide(s, "memory accept prices", [["[y/N]", "y"]]);
    const before = s.checkpoint(s.home);
    s.write(path, s.read(path).replace("cents", "cents, or in pounds"));
    await decide(s, "memory accept prices", [["[y/N]", "y"]]);
    assert.equal((await s.json("memory search pounds")).results.length, 1);
    before();
    assert.equal((await s.json("memory search pounds")).results.length, 0);
  },
);

scratchTest("a list of shared copies installs nothing by itself", async (s) => {
  s.write(".metaproject/skills/unasked/SKILL.md", skill("unasked"));
  const copy = { sha256: sha256(""), unit: ".claude/skills/unasked", personal: false };
  s.write(".metaproject/shared-copies.json", {
    schemaVersion: 1,
    copies: { [`${copy.unit}/SKILL.md`]: copy },
  });
  await s.ok("update");
  assert.ok(!s.exists(".claude"));
});

scratchTest("in a pipe, every line of an item stands indented below its file", async (s) => {
  await s.ok("integrations install --runtime claude --surface observe,lessons");
  fs.cpSync(s.project, s.path("../copy"), { recursive: true });
  assert.match(
    await s.ok("trust --list", { cwd: "../copy" }),
    /installed\.json\n {2}Keep observe .*\n {2}Keep lessons /,
  );
});
