// Tells text from other bytes, and finds the text in both.
import { getBOMEncoding } from "@exodus/bytes/encoding-browser.js";
import { decode, encode } from "../../text/strings.ts";
import { isNamedAsText } from "./kinds.ts";

const PROGRAM_OR_ARCHIVE = /^(?:\x7fELF|MZ|\0asm)/;
const OPAQUE_NAME = /\.(?:exe|dll|so|dylib|node|pyc|pkl|jar|class|zip|gz|tgz|xz|bz2|7z|rar|whl)$/i;

export const hasUtf16Mark = (bytes: Uint8Array) => getBOMEncoding(bytes)?.startsWith("utf-16") ?? false;

/** Images and fonts are mostly zeros and noise. A script with one zero byte in it still runs. */
export function isBinary(path: string, bytes: Uint8Array): boolean {
  const head = bytes.subarray(0, 4096);
  return !isNamedAsText(path) && !hasUtf16Mark(head) && head.includes(0) &&
    head.filter((byte) => byte < 9).length > head.length / 100;
}

/** The sentences among a binary file's bytes, as in an image's comment. */
export function sentencesIn(bytes: Uint8Array): string {
  const runs: string[] = [];
  for (let at = 0, start = 0; at <= bytes.length; at++) {
    const byte = bytes[at] ?? 0;
    if ((byte >= 32 && byte < 127) || byte === 10) continue;
    if (at - start >= 24) runs.push(decode(bytes.subarray(start, at)));
    start = at + 1;
  }
  return runs.join("\n\n");
}

/** Drops the zero bytes and invalid characters that real UTF-16 gives when read as UTF-8. */
export function readAsUtf8(bytes: Uint8Array): Uint8Array {
  const runs = new TextDecoder().decode(bytes).split(/(?![\t\r\n])[\p{Cc}\ufffd]/u);
  return encode(runs.filter((run) => run.length >= 8).join("\n"));
}

export function isProgramOrArchive(path: string, bytes: Uint8Array): boolean {
  return isBinary(path, bytes) &&
    (OPAQUE_NAME.test(path) || PROGRAM_OR_ARCHIVE.test(decode(bytes.subarray(0, 4))));
}

export function readText(bytes: Uint8Array): string {
  return decode(bytes).replace(/\r(?!\n)/g, "\n");
}

/** Each text that some program would read in the file, with `\n` for line ends. */
export function readableTexts(path: string, bytes: Uint8Array): string[] {
  if (isBinary(path, bytes)) return [sentencesIn(bytes)];
  return [bytes, ...hasUtf16Mark(bytes) ? [readAsUtf8(bytes)] : []].map((it) =>
    readText(it).replaceAll("\r", "")
  );
}
