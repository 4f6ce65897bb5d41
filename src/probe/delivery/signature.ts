import { hmacSha256, sameSecret } from "../../store/digest.ts";
import { encode } from "../../text/strings.ts";

const MAX_SKEW_SECONDS = 300;

function computeSignature(secret: string, timestamp: string, body: Uint8Array): string {
  const prefix = encode(`${timestamp}.`);
  const signed = new Uint8Array(prefix.length + body.length);
  signed.set(prefix);
  signed.set(body, prefix.length);
  return hmacSha256(secret, signed);
}

/** No headers without a secret. */
export function signatureHeaders(secret: string, body: string, now: number): Record<string, string> {
  if (!secret) return {};
  const timestamp = String(Math.floor(now));
  return {
    "X-Hook-Timestamp": timestamp,
    "X-Hook-Signature": computeSignature(secret, timestamp, encode(body)),
  };
}

export function isSigned(secret: string, headers: Headers, body: Uint8Array, now: number): boolean {
  const timestamp = headers.get("x-hook-timestamp") ?? "";
  const given = (headers.get("x-hook-signature") ?? "").toLowerCase().replace(/^sha256=/, "");
  return /^\d{1,12}(\.\d+)?$/.test(timestamp) && Math.abs(now - Number(timestamp)) <= MAX_SKEW_SECONDS &&
    sameSecret(given, computeSignature(secret, timestamp, body));
}
