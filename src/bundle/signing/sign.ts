import { join } from "pathe";
import type { Progress } from "../../store/host.ts";
import { Refusal } from "../../refusal.ts";
import type { System } from "../../store/system.ts";
import { packArchive } from "../format/archive_write.ts";
import type { Bundle } from "../open.ts";
import { MANIFEST, SIGNATURE } from "../places.ts";
import type { Item } from "../verify.ts";
import { sign, type SigningKey, verifySignature } from "./sshsig.ts";

/** Puts a signature beside the manifest, in place of any other. An archive is packed anew from `items`. */
export async function signBundle(
  system: System,
  path: string,
  { form, manifest, manifestBytes }: Bundle,
  items: readonly Item[],
  key: SigningKey,
  progress?: Progress,
): Promise<void> {
  const signature = await sign(manifestBytes, key);
  if (await verifySignature(manifestBytes, signature) instanceof Refusal) {
    throw new Refusal(
      "key-invalid",
      "The file's public key does not match its private key",
      "Restore it from a backup.",
    );
  }
  if (form === "folder") return system.write(join(path, SIGNATURE), signature);
  const files = [{ path: MANIFEST, bytes: manifestBytes }, { path: SIGNATURE, bytes: signature }, ...items];
  system.write(
    path,
    await packArchive(files, new Date(manifest.createdAt), { reproducible: true, progress }),
  );
}
