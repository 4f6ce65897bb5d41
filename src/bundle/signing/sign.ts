import { concatBytes } from "@noble/hashes/utils.js";
import { join } from "pathe";
import { Refusal } from "../../refusal.ts";
import type { Progress } from "../../store/host.ts";
import type { System } from "../../store/system.ts";
import { sameBytes } from "../../text/strings.ts";
import { packArchive } from "../format/archive_write.ts";
import type { Bundle } from "../open.ts";
import { MANIFEST, SIGNATURE } from "../places.ts";
import type { Item } from "../verify.ts";
import { sign, type SigningKey, splitSignatures, verifySignature } from "./sshsig.ts";

/**
 * Puts a signature beside the manifest, and returns how many others it replaced. With `add`, it follows those
 * of other keys: release 1.0.0 and `ssh-keygen` read only the first. An archive is packed anew from `items`.
 */
export async function signBundle(
  system: System,
  path: string,
  { form, manifest, manifestBytes, signature: earlier }: Bundle,
  items: readonly Item[],
  { key, add, progress }: { key: SigningKey; add: boolean; progress?: Progress },
): Promise<number> {
  const own = await sign(manifestBytes, key);
  if (await verifySignature(manifestBytes, own) instanceof Refusal) {
    throw new Refusal(
      "key-invalid",
      "The file's public key does not match its private key",
      "Restore it from a backup.",
    );
  }
  const blocks = earlier ? splitSignatures(earlier) : [];
  const signers = await Promise.all(blocks.map((block) => verifySignature(manifestBytes, block)));
  const invalid = signers.find((signer) => signer instanceof Refusal);
  if (add && invalid) throw invalid.with({ hint: "Sign without --add, which replaces it." });
  const isOwn = signers.map((signer) => !(signer instanceof Refusal) && sameBytes(signer, key.publicKey));
  const signature = !add ? own : concatBytes(...isOwn.includes(true) ? blocks : [...blocks, own]);
  if (form === "folder") system.write(join(path, SIGNATURE), signature);
  else {
    const files = [{ path: MANIFEST, bytes: manifestBytes }, { path: SIGNATURE, bytes: signature }, ...items];
    const createdAt = new Date(manifest.createdAt);
    system.write(path, await packArchive(files, createdAt, { reproducible: true, progress }));
  }
  return add ? 0 : isOwn.filter((own) => !own).length;
}
