import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { attempt, entriesOf, folderBundle, manifestOf, tarball } from "../../support/bundles.js";
import { scratchTest } from "../../support/scratch.js";

const FILES = { "rules/a.md": "one\n" };
const keygen = (args, input) => execFileSync("ssh-keygen", args, { input, encoding: "utf8", stdio: "pipe" });

/** Makes a key, and an allowed_signers file that lists only it. */
function keyOf(scratch, name, ...options) {
  const key = scratch.path(`../${name}`);
  keygen(["-q", "-t", "ed25519", "-N", "", "-a", "2", "-f", key, ...options]);
  scratch.write(`${key}.signers`, `${name}@example.com ${scratch.read(`${key}.pub`)}`);
  return { key, signers: `${key}.signers` };
}

function sshVerifies(scratch, bundle, { signers }, name) {
  const args = [
    "-Y",
    "verify",
    "-n",
    "keryx-bundle",
    "-f",
    signers,
    "-I",
    `${name}@example.com`,
    "-s",
    `${bundle}/bundle.json.sig`,
  ];
  assert.match(keygen(args, scratch.read(`${bundle}/bundle.json`)), /^Good "keryx-bundle" signature/);
}

scratchTest("keryx and ssh-keygen make the same signature, and accept each other's", async (scratch) => {
  const ann = keyOf(scratch, "ann");
  const [ours, theirs, sha256] = [1, 2, 3].map(() => folderBundle(scratch, FILES));
  const { fingerprint } = await scratch.json(["bundle", "sign", ours, "--key", ann.key]);
  assert.ok(keygen(["-lf", ann.key]).includes(fingerprint));
  sshVerifies(scratch, ours, ann, "ann");

  keygen(["-Y", "sign", "-n", "keryx-bundle", "-f", ann.key, `${theirs}/bundle.json`]);
  keygen([
    "-Y",
    "sign",
    "-n",
    "keryx-bundle",
    "-O",
    "hashalg=sha256",
    "-f",
    ann.key,
    `${sha256}/bundle.json`,
  ]);
  assert.equal(scratch.read(`${ours}/bundle.json.sig`), scratch.read(`${theirs}/bundle.json.sig`));
  for (const bundle of [theirs, sha256]) {
    const { signature, note } = await scratch.json(["bundle", "verify", bundle, "--signers", ann.signers]);
    assert.deepEqual([signature, note], [
      { status: "trusted", fingerprint, principal: "ann@example.com" },
      undefined,
    ]);
  }
  assert.match(await scratch.ok(["bundle", "verify", ours]), /unchecked key[^]*not authorship/);
}, { needs: ["ssh-keygen"] });

scratchTest("an archive is signed in place", async (scratch) => {
  const ann = keyOf(scratch, "ann");
  scratch.write("house.tgz", await tarball(entriesOf(FILES)));
  await scratch.ok(["bundle", "sign", "house.tgz", "--key", ann.key]);
  fs.mkdirSync(scratch.path("out"));
  execFileSync("tar", ["xzf", "house.tgz", "-C", "out"], { cwd: scratch.project });
  sshVerifies(scratch, scratch.path("out"), ann, "ann");
  assert.match(
    await scratch.ok(["bundle", "import", "house.tgz", "--signers", ann.signers]),
    /Signed by ann@example\.com/,
  );
}, { needs: ["ssh-keygen"] });

scratchTest("a key with a passphrase opens from a pipe, in each AES mode", async (scratch) => {
  const bundle = folderBundle(scratch, FILES);
  for (
    const [name, cipher] of [["ctr", "aes256-ctr"], ["cbc", "aes128-cbc"], ["gcm", "aes256-gcm@openssh.com"]]
  ) {
    const signer = keyOf(scratch, name, "-N", "pass phrasé", "-Z", cipher);
    const words = ["bundle", "sign", bundle, "--key", signer.key];
    await scratch.refused(words, "wrong-passphrase", { stdin: "other\n" });
    await scratch.ok(words, { stdin: "pass phrasé\r\n" });
    sshVerifies(scratch, bundle, signer, name);
  }
  await scratch.refused(["bundle", "sign", bundle, "--key", "../ctr"], "passphrase-required");
}, { needs: ["ssh-keygen"] });

scratchTest("at a terminal the passphrase is not shown, and can be corrected", async (scratch) => {
  const [ann, bundle] = [keyOf(scratch, "ann", "-N", "hunter two"), folderBundle(scratch, FILES)];
  const terminal = scratch.terminal(["bundle", "sign", bundle, "--key", ann.key]);
  await terminal.answer("Passphrase for", "oops\x15hunter twé\x7fo\r");
  const { code, screen } = await terminal.finish();
  assert.deepEqual([code, screen.includes("hunter")], [0, false]);
  sshVerifies(scratch, bundle, ann, "ann");
}, { needs: ["ssh-keygen"] });

scratchTest("sign refuses a key that it cannot use, and a damaged bundle", async (scratch) => {
  const [ann, bundle] = [keyOf(scratch, "ann"), folderBundle(scratch, FILES)];
  const signing = (key) => ["bundle", "sign", bundle, "--key", key];
  await scratch.refused(signing(`${ann.key}.pub`), "is a public key");
  await scratch.refused(signing("../absent"), "key-not-found");
  await scratch.refused(signing(keyOf(scratch, "curve", "-t", "ecdsa").key), "key-unsupported");
  scratch.write(`${bundle}/rules/a.md`, "changed");
  await scratch.refused(signing(ann.key), "checksum-mismatch");
  assert.ok(!scratch.exists(`${bundle}/bundle.json.sig`));
}, { needs: ["ssh-keygen"] });

scratchTest(
  "--signers refuses what is unsigned, signed by another, for another purpose or changed since",
  async (scratch) => {
    const [ann, eve] = [keyOf(scratch, "ann"), keyOf(scratch, "eve")];
    const signed = ({ key }, namespace = "keryx-bundle") => {
      const bundle = folderBundle(scratch, FILES);
      return keygen(["-Y", "sign", "-n", namespace, "-f", key, `${bundle}/bundle.json`]), bundle;
    };
    const forged = signed(ann);
    scratch.write(`${forged}/rules/a.md`, "forged\n");
    scratch.write(`${forged}/bundle.json`, manifestOf({ "rules/a.md": "forged\n" }));
    const cases = [
      [folderBundle(scratch, FILES), "signature-missing"],
      [signed(eve), "signer-not-allowed"],
      [signed(ann, "git"), "signature-invalid"],
      [forged, "signature-invalid"],
    ];
    for (const [bundle, reason] of cases) {
      for (const verb of ["verify", "import"]) {
        const { code, reasons } = await attempt(scratch, ["bundle", verb, bundle, "--signers", ann.signers]);
        assert.deepEqual([code, reasons], [1, [reason]]);
      }
    }
    await scratch.refused(["bundle", "import", forged, "--signers", "absent"], "signers-not-found");
    assert.deepEqual(scratch.tree(), {});
  },
  { needs: ["ssh-keygen"] },
);

scratchTest(
  "a project's allowed_signers is required, and no flag or scope gets around it",
  async (scratch) => {
    const [ann, eve] = [keyOf(scratch, "ann"), keyOf(scratch, "eve")];
    fs.copyFileSync(ann.signers, scratch.path(".metaproject/allowed_signers"));
    const bundle = folderBundle(scratch, { "skills/a/SKILL.md": "# A\n" });
    await scratch.refused(["bundle", "import", bundle], "signature-missing");
    await scratch.refused(["bundle", "import", bundle, "--target-scope", "user"], "signature-missing");
    assert.match((await scratch.json(["bundle", "inspect", bundle])).warnings[0], /signature-missing/);
    await scratch.ok(["bundle", "sign", bundle, "--key", eve.key]);
    await scratch.refused(["bundle", "import", bundle, "--signers", eve.signers], "signer-not-allowed");
    await scratch.ok(["bundle", "sign", bundle, "--key", ann.key]);
    await scratch.ok(["bundle", "import", bundle]);
  },
  { needs: ["ssh-keygen"] },
);

scratchTest("while keys rotate, a bundle satisfies the old list and the new one", async (scratch) => {
  const [old, next, eve] = ["old", "next", "eve"].map((name) => keyOf(scratch, name));
  const bundle = folderBundle(scratch, FILES);
  const verify = ({ signers }) => attempt(scratch, ["bundle", "verify", bundle, "--signers", signers]);
  for (const { key } of [old, next, old]) await scratch.ok(["bundle", "sign", bundle, "--key", key, "--add"]);
  sshVerifies(scratch, bundle, old, "old");
  const { code, signature } = await verify(next);
  assert.deepEqual([code, signature.principal], [0, "next@example.com"]);
  assert.deepEqual(signature.all.map(({ status }) => status), ["not-allowed", "trusted"]);
  assert.deepEqual((await verify(eve)).reasons, ["signer-not-allowed"]);

  // A signature of other bytes gives its key nothing, and takes nothing from the others.
  const foreign = keygen(["-Y", "sign", "-n", "keryx-bundle", "-f", eve.key], "{}");
  scratch.write(`${bundle}/bundle.json.sig`, foreign + scratch.read(`${bundle}/bundle.json.sig`));
  assert.deepEqual((await verify(eve)).reasons, ["signer-not-allowed"]);
  fs.copyFileSync(old.signers, scratch.path(".metaproject/allowed_signers"));
  const { warnings } = await scratch.json(["bundle", "import", bundle, "--signers", next.signers]);
  assert.match(warnings[0], /invalid signature/);
  assert.deepEqual((await scratch.json(["add", bundle, "--dry-run"])).sources[0].warnings, warnings);

  assert.equal((await scratch.json(["bundle", "sign", bundle, "--key", next.key])).replaced, 2);
  assert.deepEqual((await verify(old)).reasons, ["signer-not-allowed"]);
}, { needs: ["ssh-keygen"] });
