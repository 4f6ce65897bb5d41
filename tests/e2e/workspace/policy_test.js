import assert from "node:assert/strict";
import { checkReadiness } from "../../../src/workspace/policy/readiness.ts";
import { hostOf } from "../../support/host.js";
import { CONFIG, pin } from "../../support/policy.js";
import { scratchTest } from "../../support/scratch.js";
import { receiptsOf, register, seedWorkspace, servicesOf } from "../../support/workspaces.js";

const shown = ({ manifest }) =>
  [manifest.facts, manifest.knowHow, manifest.references ?? []].flat().map(({ id }) => id);

scratchTest("an active candidate reorders, widens nothing, and is rolled back", async (scratch) => {
  const workspaceId = await seedWorkspace(scratch, 3);
  await register(scratch, workspaceId, "wiki", "draft.md", "# Draft\nStatus: draft\n");
  const top = async () => shown(await scratch.json(`workspace overview ${workspaceId} --max-items 1`));
  assert.equal((await scratch.run("workspace policy-readiness")).code, 1);
  assert.deepEqual(await top(), ["fact-0"]);

  pin(scratch, { report: { candidateSelectedIds: ["knowhow-0", "./etc/passwd", "./ids/fact-2"] } });
  assert.equal((await scratch.json("workspace policy-readiness")).candidateWouldActivate, true);
  assert.deepEqual(await top(), ["fact-2"]);
  assert.deepEqual(receiptsOf(scratch).at(-1).policy, { ref: "./policy/candidate.json", revision: "cand-1" });
  assert.ok((await servicesOf(scratch).read({ workspaceId, itemId: "knowhow-0" })).denied);
  pin(scratch, { candidate: { weights: { reference: 9, knowHow: 99 } } });
  assert.deepEqual(await top(), ["ref-0"]);

  const own = `\ufeff// Ours\r\n${scratch.read(CONFIG).replaceAll("\n", "\r\n")}`;
  scratch.write(CONFIG, own);
  await scratch.ok("workspace policy-rollback");
  assert.equal(
    scratch.read(CONFIG),
    own.replace('"enabled": true', '"enabled": false').replace('Switch": false', 'Switch": true'),
  );
  const { integrityReady, candidateWouldActivate } = await scratch.json("workspace policy-readiness");
  assert.deepEqual([integrityReady, candidateWouldActivate, await top()], [true, false, ["fact-0"]]);
});

scratchTest("a break anywhere in the chain names its step and leaves the baseline", async (scratch) => {
  const workspaceId = await seedWorkspace(scratch, 2);
  const tamper = (name, from, to) => () =>
    scratch.write(`policy/${name}.json`, scratch.read(`policy/${name}.json`).replace(from, to));
  const cases = [
    ["config", {}, () => scratch.write(CONFIG, "{ cut")],
    ["config", { config: { enabled: "yes" } }],
    ["activation-flags", { config: { killSwitch: true } }],
    ["activation-flags", { config: { killSwitch: undefined } }],
    ["config-pins", { config: { corpusRef: undefined } }],
    ["reference-paths", { config: { corpusRef: "../corpus.json" } }],
    ["digest-format", { config: { corpusDigest: "abc" } }],
    ["immutable-versions", { config: { candidateVersion: "v1-latest" } }],
    ["policy-refs", { config: { corpusRef: "./policy/report.json" } }],
    ["baseline-artifact", {}, tamper("baseline", "{", "{ ")],
    ["candidate-artifact", { candidate: { mutations: true } }],
    ["candidate-artifact", { candidate: { weights: { secrets: 1 } } }],
    ["corpus", {}, tamper("corpus", "[]", "[1]")],
    ["evaluation-report", {}, tamper("report", "fact-1", "fact-0")],
    ["activation-gate", { report: { holdout: { status: "fail" } } }],
    ["activation-gate", { report: { securityNonRegression: false } }],
    ["activation-gate", { report: { candidateDigest: "0".repeat(64) } }],
  ];
  for (const [step, changes, after] of cases) {
    pin(scratch, { ...changes, report: { candidateSelectedIds: ["fact-1"], ...changes.report } });
    after?.();
    const readiness = await checkReadiness(hostOf(scratch));
    assert.equal(readiness.steps.find(({ status }) => status === "fail")?.step, step);
    assert.equal(readiness.integrityReady, step === "activation-flags");
    assert.deepEqual(shown(await servicesOf(scratch).overview({ workspaceId, maxItems: 1 })), ["fact-0"]);
  }
});
