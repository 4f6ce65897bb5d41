// Apart from digest.ts, which the launcher loads.
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { hex } from "./digest.ts";
import { encode } from "../text/strings.ts";

export function hmacSha256(key: string | Uint8Array, data: string | Uint8Array): string {
  return hex(hmac(sha256, encode(key), encode(data)));
}
