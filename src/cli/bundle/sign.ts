import { openBundle } from "../../bundle/open.ts";
import { readPrivateKey } from "../../bundle/signing/private_key.ts";
import { signBundle } from "../../bundle/signing/sign.ts";
import { ED25519, keyFingerprint, toBase64 } from "../../bundle/signing/wire.ts";
import { verifyBundle } from "../../bundle/verify.ts";
import { Refusal } from "../../refusal.ts";
import { askPassphrase } from "../../terminal/prompt.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { refuse } from "./report.ts";

const MAX_KEY_BYTES = 1 << 20;

export async function sign(
  input: { bundle: string; key: string; add: boolean; json: boolean },
  context: Context,
): Promise<number | void> {
  const { out, system } = context;
  const path = context.path(input.bundle);
  const bundle = await openBundle(system, path, out.progress);
  const { items, refusals } = await verifyBundle(bundle);
  if (refusals.length > 0) return refuse(out, refusals, input.json);

  const keyText = system.readText(context.path(input.key), MAX_KEY_BYTES);
  if (keyText === undefined) {
    throw new Refusal(
      "key-not-found",
      `${input.key} does not exist`,
      "Make one with `ssh-keygen -t ed25519`.",
      input.key,
    );
  }
  const key = await readPrivateKey(keyText, input.key, () => askPassphrase(out, input.key));
  const replaced = await signBundle(system, path, bundle, items, {
    key,
    add: input.add,
    progress: out.progress,
  });

  const { bundleId } = bundle.manifest;
  const fingerprint = await keyFingerprint(key.publicKey);
  const publicKey = `${ED25519} ${toBase64(key.publicKey)}`;
  if (input.json) return out.json({ ok: true, bundleId, fingerprint, publicKey, replaced });
  if (replaced > 0) {
    out.note(`Replaced ${count(replaced, "other signature")}. To sign beside another key, use --add.`);
  }
  out.line(`Signed ${bundleId} with ${fingerprint}`);
  const principal = context.actor.replace(/\s+/g, "-");
  out.line(`Whoever trusts you adds this line to their allowed_signers:\n${principal} ${publicKey}`);
}
