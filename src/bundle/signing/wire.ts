// SSH's wire encoding (RFC 4251, section 5) and the armour around it.
import { concatBytes } from "@noble/hashes/utils.js";
import { attempt } from "../../store/peek.ts";
import { encode } from "../../text/strings.ts";

export type Bytes = Uint8Array<ArrayBuffer>;

export const ED25519 = "ssh-ed25519";

/** Throws a RangeError where the bytes end early. */
export class WireReader {
  private at = 0;

  constructor(private readonly source: Bytes) {}

  take(length: number): Bytes {
    if (this.at + length > this.source.length) throw new RangeError("it is cut off");
    return this.source.slice(this.at, this.at += length);
  }

  uint32(): number {
    return new DataView(this.take(4).buffer).getUint32(0);
  }

  bytes(): Bytes {
    return this.take(this.uint32());
  }

  text(): string {
    return String.fromCharCode(...this.bytes().subarray(0, 200));
  }

  /** Whether these very bytes come next. */
  magic(text: string): boolean {
    return String.fromCharCode(...this.take(text.length)) === text;
  }

  rest(): Bytes {
    return this.take(this.source.length - this.at);
  }
}

export function uint32(value: number): Bytes {
  return Uint8Array.of(value >>> 24, value >>> 16, value >>> 8, value);
}

/** Each value after its length. */
export function strings(...values: (string | Uint8Array)[]): Bytes {
  return concatBytes(...values.map(encode).flatMap((bytes) => [uint32(bytes.length), bytes]));
}

export function toBase64(bytes: Uint8Array): string {
  return btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
}

export function fromBase64(text: string): Bytes | undefined {
  return attempt(() => Uint8Array.from(atob(text), (char) => char.charCodeAt(0)));
}

export function armour(label: string, bytes: Uint8Array): string {
  return `-----BEGIN ${label}-----\n${toBase64(bytes).replace(/.{1,70}/g, "$&\n")}-----END ${label}-----\n`;
}

/** Undefined if the text holds no such block. Line ends and indentation do not matter. */
export function dearmour(label: string, text: string): Bytes | undefined {
  const block = new RegExp(String.raw`-----BEGIN ${label}-----([A-Za-z0-9+/=\s]*)-----END ${label}-----`);
  const body = block.exec(text)?.[1];
  return body ? fromBase64(body.replace(/\s/g, "")) : undefined;
}

/** As `ssh-keygen -l` prints it. */
export async function keyFingerprint(publicKey: Bytes): Promise<string> {
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", publicKey));
  return `SHA256:${toBase64(digest).replace(/=+$/, "")}`;
}
