import { hmac } from "@noble/hashes/hmac.js";
import { sha256 as hash } from "@noble/hashes/sha2.js";
import { bytesToHex } from "@noble/hashes/utils.js";
import { encode } from "../text/strings.ts";

export { bytesToHex as hex };

/** SHA-256 in hex. Synchronous, and needs no start-up: the one to use below about 100 KB. */
export function sha256(data: string | Uint8Array): string {
  return bytesToHex(hash(encode(data)));
}

/** SHA-256 in hex by the runtime's native code, for bulk data. */
export async function sha256Bulk(data: string | Uint8Array): Promise<string> {
  return bytesToHex(new Uint8Array(await crypto.subtle.digest("SHA-256", encode(data))));
}

export function hmacSha256(key: string | Uint8Array, data: string | Uint8Array): string {
  return bytesToHex(hmac(hash, encode(key), encode(data)));
}

export function randomHex(bytes: number): string {
  return bytesToHex(crypto.getRandomValues(new Uint8Array(bytes)));
}

/** Compares secrets in time that depends on neither their content nor where they differ. */
export function sameSecret(a: string, b: string): boolean {
  const right = hash(encode(b));
  return hash(encode(a)).reduce((difference, byte, at) => difference | (byte ^ right[at]!), 0) === 0;
}
