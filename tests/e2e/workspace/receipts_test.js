import assert from "node:assert/strict";
import fs from "node:fs";
import { sealReceipt } from "../../../src/workspace/receipts/chain.ts";
import { verifyReceipts } from "../../../src/workspace/receipts/ledger.ts";
import { checkpointSchema, receiptSchema } from "../../../src/workspace/schemas.ts";
import { hostOf } from "../../support/host.js";
import { scratchTest } from "../../support/scratch.js";
import { CHECKPOINT, LEDGER, receiptsOf, seedWorkspace, servicesOf } from "../../support/workspaces.js";

async function withReceipts(scratch, count) {
  const workspaceId = await seedWorkspace(scratch, 1);
  const look = () => servicesOf(scratch).overview({ workspaceId });
  for (let n = 0; n < count; n++) await look();
  return { workspaceId, look };
}

scratchTest("concurrent readers leave one unbroken chain", async (scratch) => {
  const id = await seedWorkspace(scratch, 1);
  await Promise.all(Array.from({ length: 8 }, () => scratch.ok(`workspace overview ${id}`)));
  assert.equal((await scratch.json("workspace receipts verify")).recordCount, 8);
  assert.equal(fs.statSync(scratch.path(LEDGER)).mode & 0o777, 0o600);
  // Neither is read through its schema, so this is what holds them to it.
  receiptSchema.strict().parse(receiptsOf(scratch)[0]);
  checkpointSchema.strict().parse(JSON.parse(scratch.read(CHECKPOINT)));
});

scratchTest("every kind of damage is found, and stops further reads", async (scratch) => {
  const { look } = await withReceipts(scratch, 3);
  const [a, b, c] = scratch.read(LEDGER).split(/(?<=\n)/);
  const { integrity, ...body } = JSON.parse(c);
  const resealed = `${
    JSON.stringify(sealReceipt({ ...body, actor: "user:x" }, integrity.previousRecordHash))
  }\n`;
  const cases = [
    ["record-hash-mismatch", 2, a + b.replace("allowed", "denied") + c],
    ["record-hash-mismatch", 2, a + b.replace("{", "{ ") + c],
    ["predecessor-mismatch", 2, a + c],
    ["predecessor-mismatch", 1, b + c],
    ["predecessor-mismatch", 2, a + c + b + "\n"],
    ["duplicate-record-hash", 3, a + b + b + c],
    ["truncated-ledger", 3, a + b],
    ["truncated-ledger", 1, ""],
    ["unterminated-record", 3, a + b + c.slice(0, 50)],
    ["checkpoint-mismatch", 3, a + b + resealed],
    ["malformed-json", 2, `${a}oops\n${b}${c}`],
    ["invalid-record-shape", 2, `${a}{}\n${b}${c}`],
  ];
  for (const [reason, line, text] of cases) {
    scratch.write(LEDGER, text);
    await assert.rejects(verifyReceipts(hostOf(scratch)), { reason, message: new RegExp(`line ${line} `) });
    await assert.rejects(look(), { reason });
    assert.equal(scratch.read(LEDGER), text);
  }
  fs.rmSync(scratch.path(LEDGER));
  await assert.rejects(look(), { reason: "orphaned-checkpoint" });
  scratch.write(LEDGER, a + b);
  scratch.write(CHECKPOINT, scratch.read(CHECKPOINT).replace('"recordCount": 3', '"recordCount": 2'));
  await assert.rejects(look(), { reason: "invalid-checkpoint" });
});

scratchTest("a damaged ledger can be set aside, but not by an agent", async (scratch) => {
  const { workspaceId } = await withReceipts(scratch, 2);
  scratch.write(LEDGER, scratch.read(LEDGER).split(/(?<=\n)/)[0]);
  await scratch.refused("workspace receipts verify", "truncated-ledger");
  await scratch.refused("workspace receipts rotate", "agent-shell", { env: { CLAUDECODE: "1" } });
  const { moved } = await scratch.json("workspace receipts rotate");
  assert.deepEqual(moved.map((path) => scratch.exists(path)), [true, true]);
  await scratch.ok(`workspace overview ${workspaceId}`);
  assert.match(await scratch.ok("workspace receipts verify"), /Verified 1 receipt\./);
});

scratchTest(
  "a crash around an append costs no receipt, and a lost checkpoint leaves a trace",
  async (scratch) => {
    const { workspaceId, look } = await withReceipts(scratch, 1);
    const behind = scratch.read(CHECKPOINT);
    await look();
    scratch.write(CHECKPOINT, behind);
    fs.appendFileSync(scratch.path(LEDGER), '{"schemaVersion":"1.0","id":"rece');
    await scratch.ok(`workspace overview ${workspaceId}`);
    assert.equal(receiptsOf(scratch).length, 3);

    fs.rmSync(scratch.path(CHECKPOINT));
    await assert.rejects(verifyReceipts(hostOf(scratch)), { reason: "missing-checkpoint" });
    await look();
    await look();
    const { recordCount, rebuiltAt } = await verifyReceipts(hostOf(scratch));
    assert.deepEqual([recordCount, typeof rebuiltAt], [5, "string"]);
  },
);

scratchTest("an append that a full disk tore is known as such, and costs no receipt", async (scratch) => {
  const { look } = await withReceipts(scratch, 2);
  const whole = scratch.read(LEDGER);
  scratch.write(LEDGER, whole + whole.slice(0, 70));
  const { recordCount, tornTail } = await scratch.json("workspace receipts verify");
  assert.deepEqual([recordCount, tornTail], [2, { line: 3, bytes: 70 }]);
  assert.match((await scratch.run("workspace receipts verify")).stderr, /Line 3 is incomplete/);
  assert.doesNotMatch((await scratch.run("doctor")).stdout, /receipts|backup/);
  await look();
  const fixed = await scratch.json("workspace receipts verify");
  assert.deepEqual([fixed.recordCount, fixed.tornTail], [3, undefined]);
});
