// What each release wrote must open in every later one. Nothing here may depend on the age of a record.
import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { ROOT } from "../../scripts/paths.ts";
import { publishedSchemas } from "../../scripts/schemas.ts";
import { accept, delivered } from "../e2e/lessons/support.js";
import { sha256 } from "../support/bundles.js";
import { mockModel } from "../support/mock_model.js";
import { receiver, startProbe } from "../support/probe.js";
import { KERYX, scratchTest } from "../support/scratch.js";
import { harness, modelEnv } from "../support/shell.js";
import { indexOf, REMOTE, restoreSnapshot, snapshotText, STORES } from "./snapshot.js";

const VERSIONS = fs.readdirSync(STORES).filter((name) => /^\d/.test(name));
const sorted = (items, field) => items.map((item) => item[field]).sort();

/** Does what a person would who took the stores to another folder and account. */
function moveIn(s, version) {
  restoreSnapshot(version, s.dir);
  const { root, uid, records } = indexOf(version);
  const [from, to] = [`${root}/project`, s.project].map(sha256);
  const user = `${s.home}/.keryx`;
  fs.renameSync(
    `${user}/sessions/project-${from.slice(0, 16)}`,
    `${user}/sessions/project-${to.slice(0, 16)}`,
  );
  fs.renameSync(`${user}/state/hook-trust/${from}.json`, `${user}/state/hook-trust/${to}.json`);
  // Release 1.0.0 had no record of a project.
  const [was, is] = [`${root}/project`, s.project].map((dir) => sha256(`${dir}/.metaproject`).slice(0, 32));
  if (records["project-record"]) {
    fs.renameSync(`${user}/state/projects/${was}`, `${user}/state/projects/${is}`);
  }
  for (const path of records.workspace.map((path) => join(s.dir, path))) {
    s.write(path, s.read(path).replaceAll(`"user:local-${uid}"`, `"user:local-${Deno.uid()}"`));
  }
  s.env.PATH = `${dirname(KERYX)}:${s.env.PATH}`;
  s.git("init -q");
  s.git(`remote add origin ${REMOTE}`);
}

/** In this order: the later ones change the stores. */
const CHECKS = {
  async "doctor finds only that the binary has moved, which update fixes"(s) {
    const errors = async () => {
      const { findings } = JSON.parse((await s.run("doctor --json")).stdout);
      return findings.filter(({ severity }) => severity === "error");
    };
    assert.deepEqual((await errors()).filter(({ remedy }) => !remedy.includes("keryx update")), []);
    await s.ok("update");
    assert.deepEqual(await errors(), []);
  },

  async "accepted lessons are delivered, and no other"(s, version) {
    const text = await delivered(s);
    assert.deepEqual(text.match(/Add `--allow-read`|Wrap errors|Never log|Keep handlers|Add tests/g).sort(), [
      "Add `--allow-read`",
      "Wrap errors",
    ]);
    assert.match(await delivered(s, { cwd: s.home }), /--allow-read/);
    const accepted = version === "1.0.0" ? 5 : 6;
    assert.deepEqual(await s.json("learn audit"), { ok: true, accepted, findings: [] });
    if (version === "1.0.0") return;
    const [pinned, handWritten] = text.split("\n").filter((line) => line.startsWith("- "));
    assert.match(`${pinned}\n${handWritten}`, /Wrap errors.*\n.*make check/);
  },

  async "extraction reads every source, and adds nothing"(s) {
    const before = sorted(await s.json("learn list"), "id");
    assert.ok((await s.json("learn status")).events >= 10);
    const mock = await mockModel([{ text: '{"lessons": []}' }]);
    const report = await s.json("learn extract", { env: modelEnv(mock) }).finally(mock.close);
    assert.deepEqual([report.created, report.unreadable, report.warnings, report.skippedLines], [
      [],
      [],
      [],
      0,
    ]);
    assert.deepEqual(sorted(await s.json("learn list"), "id"), before);
    const { lessons } = await s.json("learn impact");
    assert.equal(lessons.find(({ action }) => action.includes("--allow-read")).before.sessionsWithMistake, 5);
    const [waiting] = (await s.json("learn review")).candidates;
    await accept(s, waiting.id);
    assert.ok((await delivered(s)).includes(waiting.action));
  },

  async "memory is recalled, and proposals still wait"(s) {
    const recalled = async (word) => sorted((await s.json(`memory search ${word}`)).results, "title");
    assert.deepEqual(await recalled("cents"), ["Prices of the project", "Prices of the user"]);
    assert.deepEqual(await recalled("commits"), ["Short commits"]);
    assert.deepEqual(await recalled("UTC"), []);
    assert.equal((await s.json("memory review")).entries.length, 2);
  },

  async "the receipts verify, and the workspace keeps its decisions and its policy"(s) {
    await s.ok("workspace receipts verify");
    const proposals = await s.json("workspace list-proposals --all");
    assert.deepEqual(sorted(proposals, "status"), ["accepted", "proposed", "rejected"]);
    assert.match(await s.ok(`workspace overview ${proposals[0].workspaceId}`), /at most thirty seconds/);
    await s.ok("workspace receipts verify");
    assert.equal((await s.json("workspace policy-readiness")).candidateWouldActivate, true);
  },

  async "sessions show and resume, and trusted hooks run"(s) {
    const { blocked, unboundCandidates } = await s.json("workspace catch-up");
    assert.deepEqual([blocked.length, sorted(unboundCandidates, "summary")], [1, ["It has no cap."]]);
    assert.match(await s.ok(["session", "show", "Find the cart", "--messages"]), /In cart\.js/);
    assert.match(await s.ok("session show 7c1e5a90"), /Rename the cart/);
    const { mock } = await harness(s, [], { args: ["--resume", "Find the cart"] });
    for (const text of ["The cart was found.", "A trusted hook ran."]) {
      assert.ok(mock.received().includes(text), text);
    }
    assert.equal(mock.requests[0].body.model, "small");
    const args = ["--resume", "Find the cart", "--provider", "openai", "--model", "gpt-5.6-sol"];
    const [{ path, text }] = (await harness(s, [], { provider: "responses", args })).mock.requests;
    assert.deepEqual([path, text.includes("The cart was found.")], ["/v1/responses", true]);
  },

  async "the signature verifies, and the bundle imports whole"(s) {
    const signed = (name) => `../bundles/${name} --signers ../bundles/allowed_signers`;
    for (const name of ["house", "house.tar.gz"]) {
      assert.equal((await s.json(`bundle verify ${signed(name)}`)).signature.status, "trusted");
    }
    s.write("../fresh/.metaproject/.gitignore", "");
    const { written } = await s.json(`bundle import ${signed("house.tar.gz")} --allow-hooks`, {
      cwd: "../fresh",
    });
    assert.equal(written.length, 6);
  },

  async "the audit's baseline and the registry of external skills hold"(s) {
    assert.ok((await s.json("security scan vendor")).findings[0].suppressed);
    // Only a registry with the right tag gets as far as looking for the catalog, which has stayed behind.
    const { stdout } = await s.run("bundle verify --external-imports --json");
    assert.match(stdout, /"translate"[^]*"unresolvable"/);
  },

  async "the ledgers uninstall what they installed"(s) {
    await s.ok("integrations uninstall --runtime claude");
    await s.ok("integrations uninstall --runtime codex --scope shared");
    assert.deepEqual(Object.keys(s.tree()).filter((path) => /^\.(claude|codex|agents)\//.test(path)), []);
    for (const [words, files] of [["tools --target-scope project", 3], ["mine --target-scope user", 1]]) {
      const { removed, kept, missing } = await s.json(`bundle uninstall ${words}`);
      assert.deepEqual([removed.length, kept, missing], [files, [], []]);
    }
  },

  async "an import that was cut off is undone"(s) {
    assert.equal(s.read("../interrupted/.metaproject/rules/a.md"), "new\n");
    await s.ok("recover", { cwd: "../interrupted" });
    assert.deepEqual(Object.values(s.tree("../interrupted/.metaproject/rules")), Array(6).fill("old\n"));
  },

  async "runs are served and go on, and the waiting report is sent"(s) {
    const [pipe, mock] = [await receiver(), await mockModel()];
    const settings = { WORKDIR: s.path("../probe"), RETURN_URL: pipe.url, RUNTIME: "builtin" };
    const probe = await startProbe(s, settings, { env: modelEnv(mock) });
    assert.deepEqual(sorted(await probe.get("/v1/runs"), "status"), Array(3).fill("completed"));
    assert.equal((await probe.run("probe:test:1")).proposals.length, 1);
    assert.equal((await probe.get("/v1/skills/disk-full/origin")).written_by, "auto-distill");
    assert.equal((await probe.get("/v1/skills/disk-full/history")).length, 1);
    const press = { action: { kind: "useful", params: {} }, correlation_id: "probe:test:1", at: 1 };
    assert.equal((await probe.press(press)).body.duplicate, true);
    await pipe.report(({ report }) => report.text.includes("the cron job"));
    await probe.api("POST", "/sessions/probe:test:3/continue", { message: "Since when?" });
    await probe.runWhen("probe:test:3", ({ text }) => text === "Done.");
    assert.ok(mock.received().includes("the cron job"));
    await probe.end();
    mock.close();
  },
};

Deno.test("every published schema has a fixture", () => {
  const recorded = new Set(VERSIONS.flatMap((version) => Object.keys(indexOf(version).records)));
  const names = fs.readdirSync(join(ROOT, "schemas")).map((file) => file.replace(".schema.json", ""));
  assert.deepEqual(names.filter((name) => !recorded.has(name)), [], "See tests/fixtures/stores/README.md");
});

for (const version of VERSIONS) {
  Deno.test(`every record of ${version} fits today's schema`, async () => {
    const schemas = await publishedSchemas();
    for (const [name, paths] of Object.entries(indexOf(version).records)) {
      const records = paths.flatMap((path) => {
        const text = snapshotText(version, path);
        return path.endsWith(".jsonl") ? text.split("\n").filter(Boolean) : [text];
      });
      assert.ok(records.length > 0, name);
      for (const record of records) {
        assert.equal(schemas.get(name).safeParse(JSON.parse(record)).error, undefined, name);
      }
    }
  });

  scratchTest(`the stores of ${version} open whole`, async (s, t) => {
    moveIn(s, version);
    for (const [name, check] of Object.entries(CHECKS)) await t.step(name, () => check(s, version));
  }, { bare: true });
}
