// Reads an Ed25519 key in OpenSSH's own format (PROTOCOL.key), with or without a passphrase.
import { concatBytes } from "@noble/hashes/utils.js";
import { Refusal } from "../../refusal.ts";
import { encode, shellQuote } from "../../text/strings.ts";
import type { SigningKey } from "./sshsig.ts";
import { type Bytes, dearmour, ED25519, strings, WireReader } from "./wire.ts";

/** What precedes an Ed25519 seed in PKCS #8 (RFC 8410), the only form in which WebCrypto takes one. */
const PKCS8_PREFIX = Uint8Array.of(48, 46, 2, 1, 0, 48, 5, 6, 3, 43, 101, 112, 4, 34, 4, 32);
const CIPHER = /^aes(128|256)-(ctr|cbc|gcm)(@openssh\.com)?$/;

interface KeyFile {
  cipher: string;
  kdfOptions: Bytes;
  secret: Bytes;
  /** GCM's authentication tag. */
  tag: Bytes;
}

function invalid(path: string, why: string): Refusal {
  return new Refusal(
    "key-invalid",
    `${path} ${why}`,
    "Name a private key from `ssh-keygen -t ed25519`.",
    path,
  );
}

function wrongPassphrase(path: string): Refusal {
  return new Refusal("wrong-passphrase", `The passphrase does not open ${path}`, "Try again.", path);
}

/** WebCrypto insists on padding, which OpenSSH's CBC has none of, so a block of it is added. */
async function decryptCbc(key: CryptoKey, iv: Bytes, secret: Bytes): Promise<ArrayBuffer> {
  const padding = await crypto.subtle.encrypt(
    { name: "AES-CBC", iv: secret.slice(-16) },
    key,
    new Uint8Array(),
  );
  return crypto.subtle.decrypt({ name: "AES-CBC", iv }, key, concatBytes(secret, new Uint8Array(padding)));
}

async function decrypt({ cipher, kdfOptions, secret, tag }: KeyFile, passphrase: Uint8Array): Promise<Bytes> {
  const [, bits, mode] = CIPHER.exec(cipher)!;
  const options = new WireReader(kdfOptions);
  const [salt, rounds] = [options.bytes(), options.uint32()];
  const keyLength = Number(bits) / 8;
  const derived = new Uint8Array(keyLength + (mode === "gcm" ? 12 : 16));
  const { pbkdf } = (await import("bcrypt-pbkdf")).default;
  pbkdf(passphrase, passphrase.length, salt, salt.length, derived, derived.length, rounds);

  const [name, iv] = [`AES-${mode!.toUpperCase()}`, derived.slice(keyLength)];
  const key = await crypto.subtle.importKey("raw", derived.slice(0, keyLength), name, false, [
    "encrypt",
    "decrypt",
  ]);
  if (mode === "cbc") return new Uint8Array(await decryptCbc(key, iv, secret));
  const algorithm = mode === "gcm" ? { name, iv } : { name, counter: iv, length: 128 };
  return new Uint8Array(await crypto.subtle.decrypt(algorithm, key, concatBytes(secret, tag)));
}

function parseKeyFile(text: string, path: string): KeyFile {
  const blob = dearmour("OPENSSH PRIVATE KEY", text);
  if (!blob && /^\s*(ssh|ecdsa|sk)-/.test(text)) throw invalid(path, "is a public key");
  const reader = blob && new WireReader(blob);
  if (!reader?.magic("openssh-key-v1\0")) throw invalid(path, "is not an OpenSSH private key");
  const [cipher, , kdfOptions] = [reader.text(), reader.text(), reader.bytes(), reader.uint32()];
  const type = new WireReader(reader.bytes()).text();
  if (type !== ED25519) {
    const message = `${path} is a key of type ${type}; keryx signs only with ${ED25519}`;
    throw new Refusal("key-unsupported", message, "Make one with `ssh-keygen -t ed25519`.", path);
  }
  if (cipher !== "none" && !CIPHER.test(cipher)) {
    const hint = `Change its cipher with \`ssh-keygen -p -Z aes256-ctr -f ${shellQuote(path)}\`.`;
    throw new Refusal("key-unsupported", `${path} is encrypted with ${cipher}`, hint, path);
  }
  return { cipher, kdfOptions, secret: reader.bytes(), tag: reader.rest() };
}

async function open(text: string, path: string, askPassphrase: () => Promise<string>): Promise<SigningKey> {
  const file = parseKeyFile(text, path);
  const isEncrypted = file.cipher !== "none";
  const plain = !isEncrypted ? file.secret : await decrypt(file, encode(await askPassphrase())).catch(() => {
    throw wrongPassphrase(path);
  });
  const reader = new WireReader(plain);
  // The same random number twice tells a right passphrase from a wrong one.
  if (reader.uint32() !== reader.uint32()) {
    throw isEncrypted ? wrongPassphrase(path) : invalid(path, "is damaged");
  }
  const [, publicPart, seed] = [reader.text(), reader.bytes(), new WireReader(reader.bytes()).take(32)];
  const pkcs8 = concatBytes(PKCS8_PREFIX, seed);
  const privateKey = await crypto.subtle.importKey("pkcs8", pkcs8, "Ed25519", false, ["sign"]);
  return { publicKey: strings(ED25519, publicPart), privateKey };
}

/** `askPassphrase` is called only for a key that has one. `path` is for messages. */
export function readPrivateKey(
  text: string,
  path: string,
  askPassphrase: () => Promise<string>,
): Promise<SigningKey> {
  return open(text, path, askPassphrase).catch((error) => {
    throw error instanceof RangeError ? invalid(path, "is cut off or damaged") : error;
  });
}
