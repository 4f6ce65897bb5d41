// OpenSSH's signature format (PROTOCOL.sshsig), as `ssh-keygen -Y sign` writes it, for Ed25519 keys.
import { concatBytes } from "@noble/hashes/utils.js";
import { errorMessage, Refusal } from "../../refusal.ts";
import { decode, encode } from "../../text/strings.ts";
import { MANIFEST, SIGNATURE } from "../places.ts";
import { armour, type Bytes, dearmour, ED25519, strings, uint32, WireReader } from "./wire.ts";

export const NAMESPACE = "keryx-bundle";
const MAGIC = "SSHSIG";
const LABEL = "SSH SIGNATURE";
const HASHES = new Map([["sha256", "SHA-256"], ["sha512", "SHA-512"]]);
/** Of the whole file: some two hundred signatures. */
const MAX_SIGNATURE_BYTES = 64 << 10;

export interface SigningKey {
  /** In wire form, as in a `.pub` file. */
  publicKey: Bytes;
  privateKey: CryptoKey;
}

async function signedData(message: Uint8Array, hash: string): Promise<Bytes> {
  const digest = new Uint8Array(await crypto.subtle.digest(HASHES.get(hash)!, encode(message)));
  return concatBytes(encode(MAGIC), strings(NAMESPACE, "", hash, digest));
}

export async function sign(message: Uint8Array, { publicKey, privateKey }: SigningKey): Promise<Uint8Array> {
  const raw = new Uint8Array(
    await crypto.subtle.sign("Ed25519", privateKey, await signedData(message, "sha512")),
  );
  const fields = strings(publicKey, NAMESPACE, "", "sha512", strings(ED25519, raw));
  return encode(armour(LABEL, concatBytes(encode(MAGIC), uint32(1), fields)));
}

/** The signatures in a file, one after another. What holds none is given whole, for `verifySignature` to refuse. */
export function splitSignatures(file: Uint8Array): Uint8Array[] {
  const blocks = new RegExp(`-----BEGIN ${LABEL}-----[^-]*-----END ${LABEL}-----`, "g");
  const found = file.length <= MAX_SIGNATURE_BYTES ? decode(file).match(blocks) : undefined;
  return found?.map((block) => encode(`${block}\n`)) ?? [file];
}

/** The payload of a key or signature in wire form. */
function ed25519Part(blob: Bytes, length: number): Bytes {
  const reader = new WireReader(blob);
  const type = reader.text();
  if (type !== ED25519) {
    throw new Error(`it was made with a key of type ${type}, and keryx checks only ${ED25519}`);
  }
  const part = reader.bytes();
  if (part.length !== length || reader.rest().length > 0) throw new Error("it is damaged");
  return part;
}

async function check(message: Uint8Array, signature: Uint8Array): Promise<Bytes> {
  const blob = signature.length <= MAX_SIGNATURE_BYTES && dearmour(LABEL, decode(signature));
  const reader = blob && new WireReader(blob);
  if (!reader || !reader.magic(MAGIC) || reader.uint32() !== 1) throw new Error("it is not an SSH signature");
  const [publicKey, namespace, , hash, signed] = [
    reader.bytes(),
    reader.text(),
    reader.bytes(),
    reader.text(),
    reader.bytes(),
  ];
  if (reader.rest().length > 0 || !HASHES.has(hash)) throw new Error("it is damaged");
  if (namespace !== NAMESPACE) throw new Error(`its namespace is ${namespace}, not ${NAMESPACE}`);
  const key = await crypto.subtle.importKey("raw", ed25519Part(publicKey, 32), "Ed25519", false, ["verify"]);
  if (await crypto.subtle.verify("Ed25519", key, ed25519Part(signed, 64), await signedData(message, hash))) {
    return publicKey;
  }
  throw new Error(`${MANIFEST} is not what was signed`);
}

/** The public key that signed the message. That says nothing yet of whose key it is. */
export async function verifySignature(message: Uint8Array, signature: Uint8Array): Promise<Bytes | Refusal> {
  try {
    return await check(message, signature);
  } catch (error) {
    const hint = "Do not trust this copy. Ask its author for a newly signed one.";
    return new Refusal(
      "signature-invalid",
      `${SIGNATURE} is not valid: ${errorMessage(error)}`,
      hint,
      SIGNATURE,
    );
  }
}
