import { encode } from "./strings.ts";

/** A file's text, and the way back to bytes in the encoding that it came in. */
export interface Editable {
  /** Keeps the byte order mark (as U+FEFF) and the line ends. */
  text: string;
  toBytes(text: string): Uint8Array;
}

function utf16(bytes: Uint8Array, littleEndian: boolean): Editable {
  return {
    text: new TextDecoder(littleEndian ? "utf-16le" : "utf-16be", { ignoreBOM: true }).decode(bytes),
    toBytes(text) {
      const view = new DataView(new ArrayBuffer(text.length * 2));
      for (let at = 0; at < text.length; at++) view.setUint16(at * 2, text.charCodeAt(at), littleEndian);
      return new Uint8Array(view.buffer);
    },
  };
}

/** Bytes of an unknown encoding travel as lone surrogates, which no real text holds. */
function unknownEncoding(bytes: Uint8Array): Editable {
  const escaped = (char: string) => char.length === 1 && char >= "\udc80" && char <= "\udcff";
  return {
    text: Array.from(bytes, (byte) => String.fromCharCode(byte < 0x80 ? byte : 0xdc00 + byte)).join(""),
    toBytes: (text) =>
      Uint8Array.from(
        [...text].flatMap((char) => escaped(char) ? [char.charCodeAt(0) - 0xdc00] : [...encode(char)]),
      ),
  };
}

/** Decodes a file that people own so that `toBytes(text)` gives back every byte that an edit left alone. */
export function editable(bytes: Uint8Array = new Uint8Array()): Editable {
  const mark = bytes.length % 2 === 0 && ((bytes[0] ?? 0) << 8 | (bytes[1] ?? 0));
  if (mark === 0xfffe || mark === 0xfeff) return utf16(bytes, mark === 0xfffe);
  try {
    return {
      text: new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes),
      toBytes: encode,
    };
  } catch {
    return unknownEncoding(bytes);
  }
}

/** The line end that a text uses first, so that added lines match. */
export function lineEndOf(text: string): string {
  return /\r\n|\n|\r/.exec(text)?.[0] ?? "\n";
}

export interface Line {
  text: string;
  start: number;
  /** Where the next line starts. */
  end: number;
}

/** The lines of a text with their offsets. A byte order mark belongs to no line. */
export function* linesOf(text: string): Generator<Line> {
  const pattern = /([^\r\n]*)(?:\r\n|\n|\r|$)/y;
  pattern.lastIndex = text.startsWith("\ufeff") ? 1 : 0;
  while (pattern.lastIndex < text.length) {
    const start = pattern.lastIndex;
    yield { text: pattern.exec(text)![1]!, start, end: pattern.lastIndex };
  }
}
