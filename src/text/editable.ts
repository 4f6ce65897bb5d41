import { getBOMEncoding } from "@exodus/bytes/encoding-browser.js";
import { encode, sameBytes } from "./strings.ts";

/** A file's text, and the way back to bytes in the encoding that it came in. */
export interface Editable {
  /** Keeps the byte order mark (as U+FEFF) and the line ends. */
  text: string;
  toBytes(text: string): Uint8Array;
}

function encodeUtf16(text: string, littleEndian: boolean): Uint8Array {
  const view = new DataView(new ArrayBuffer(text.length * 2));
  for (let at = 0; at < text.length; at++) view.setUint16(at * 2, text.charCodeAt(at), littleEndian);
  return new Uint8Array(view.buffer);
}

/** Decodes nothing: each byte above ASCII is carried through the edit as a lone surrogate, which no text holds. */
function opaqueBytes(bytes: Uint8Array): Editable {
  const escaped = (char: string) => char.length === 1 && char >= "\udc80" && char <= "\udcff";
  return {
    text: Array.from(bytes, (byte) => String.fromCharCode(byte < 0x80 ? byte : 0xdc00 + byte)).join(""),
    toBytes: (text) =>
      Uint8Array.from(
        [...text].flatMap((char) => escaped(char) ? [char.charCodeAt(0) - 0xdc00] : [...encode(char)]),
      ),
  };
}

/** Opens a file that people own so that `toBytes(text)` gives back every byte that an edit left alone. */
export function openEditable(bytes: Uint8Array = new Uint8Array()): Editable {
  const encoding = getBOMEncoding(bytes) ?? "utf-8";
  const text = new TextDecoder(encoding, { ignoreBOM: true }).decode(bytes);
  const toBytes = (text: string) =>
    encoding === "utf-8" ? encode(text) : encodeUtf16(text, encoding === "utf-16le");
  // Writing back a replacement character would destroy the bytes behind it, as in a Latin-1 file.
  const isLossless = encoding === "utf-8" ? sameBytes(encode(text), bytes) : bytes.length % 2 === 0;
  return isLossless ? { text, toBytes } : opaqueBytes(bytes);
}

/** The line end that a text uses first, so that added lines match. */
export function detectLineEnd(text: string): string {
  return /\r\n|\n|\r/.exec(text)?.[0] ?? "\n";
}

export interface Line {
  text: string;
  start: number;
  /** Where the next line starts. */
  end: number;
}

/** The lines of a text with their offsets. A byte order mark belongs to no line. */
export function* indexLines(text: string): Generator<Line> {
  const pattern = /([^\r\n]*)(?:\r\n|\n|\r|$)/y;
  pattern.lastIndex = text.startsWith("\ufeff") ? 1 : 0;
  while (pattern.lastIndex < text.length) {
    const start = pattern.lastIndex;
    yield { text: pattern.exec(text)![1]!, start, end: pattern.lastIndex };
  }
}
