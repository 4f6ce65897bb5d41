import * as fc from "fast-check";
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { findRestriction, parseAllowedSigners } from "../../src/bundle/signing/allowed_signers.ts";
import { readPrivateKey } from "../../src/bundle/signing/private_key.ts";
import { sign, verifySignature } from "../../src/bundle/signing/sshsig.ts";
import { armour, dearmour } from "../../src/bundle/signing/wire.ts";
import { Refusal } from "../../src/refusal.ts";
import { decode, encode } from "../../src/text/strings.ts";
import { scratchTest } from "../support/scratch.js";

const MESSAGE = encode("{}\n");

async function signedBy(scratch) {
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", scratch.path("key")]);
  // As an editor on Windows would save it.
  const key = await readPrivateKey(scratch.read("key").replaceAll("\n", "\r\n"), "key");
  return { key, signature: await sign(MESSAGE, key), publicKey: scratch.read("key.pub").trim() };
}

scratchTest("a line of allowed_signers allows a key exactly when ssh-keygen says so", async (scratch) => {
  const { signature, publicKey } = await signedBy(scratch);
  scratch.write("sig", signature);
  const options = [
    "",
    'namespaces="keryx-bundle"',
    'NAMESPACES="git,keryx-*"',
    'namespaces="git"',
    'namespaces="*,!keryx-bundl?"',
    'namespaces=""',
    'valid-after="20200101",valid-before="209901011200Z"',
    'valid-before="20200101"',
    'valid-after="20990101"',
    'valid-before="soon"',
    'namespaces="git",namespaces="keryx-bundle"',
    "cert-authority",
    "no-such-option",
  ];
  const lines = [
    ...options.map((option) => `ann ${option} ${publicKey}`),
    `  "ann,b c"\t${publicKey}`,
    `# ann ${publicKey}`,
    publicKey,
  ];
  for (const line of lines) {
    scratch.write("signers", `${line}\n`);
    const args = ["-Y", "verify", "-n", "keryx-bundle", "-f", "signers", "-I", "ann", "-s", "sig"];
    const theirs = spawnSync("ssh-keygen", args, { cwd: scratch.project, input: MESSAGE }).status === 0;
    assert.equal(
      parseAllowedSigners(line).signers.some((signer) => !findRestriction(signer, new Date())),
      theirs,
      line,
    );
  }
}, { needs: ["ssh-keygen"] });

scratchTest("no changed or cut signature holds, and no cut key signs", async (scratch) => {
  const { key, signature } = await signedBy(scratch);
  assert.deepEqual(await verifySignature(MESSAGE, signature), key.publicKey);
  const blob = dearmour("SSH SIGNATURE", decode(signature));
  const property = fc.asyncProperty(
    fc.nat(blob.length - 1),
    fc.integer({ min: 1, max: 255 }),
    async (at, bits) => {
      for (const damaged of [blob.with(at, blob[at] ^ bits), blob.subarray(0, at)]) {
        assert.ok(
          await verifySignature(MESSAGE, encode(armour("SSH SIGNATURE", damaged))) instanceof Refusal,
        );
      }
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 300 });

  const label = "OPENSSH PRIVATE KEY";
  const secret = dearmour(label, scratch.read("key"));
  for (let end = 0; end < secret.length; end++) {
    await assert.rejects(readPrivateKey(armour(label, secret.subarray(0, end)), "key"), {
      reason: "key-invalid",
    });
  }
}, { needs: ["ssh-keygen"] });
