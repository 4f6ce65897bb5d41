// Decides how one file is read, and gathers what the checks say of it.
import { getBOMEncoding } from "@exodus/bytes/encoding-browser.js";
import { errorMessage } from "../../refusal.ts";
import { decode, encode } from "../../text/strings.ts";
import { type AuditFile, CHECKS, type Hit, SEVERITIES, type Surface } from "./finding.ts";
import { configHits, frontmatterHits } from "./config/read.ts";
import { contentHits } from "./content.ts";
import { classifyFile, classifySurface, isNamedAsText } from "./kinds.ts";

export interface Inspection {
  surface: Surface;
  hits: Hit[];
  /** Why the file could not be judged in full. */
  unreadable?: string;
}

const MAX_TEXT_BYTES = 32 << 20;
/** So that a hostile file cannot flood the report. */
const MAX_HITS = 200;

const PROGRAM_OR_ARCHIVE = /^(?:\x7fELF|MZ|\0asm)/;
const OPAQUE_NAME = /\.(?:exe|dll|so|dylib|node|pyc|pkl|jar|class|zip|gz|tgz|xz|bz2|7z|rar|whl)$/i;
const DECLARES = /^(?:hooks|mcp-?servers|permission-?mode|allowed-?tools)["']?\s*:/im;

const hasUtf16Mark = (bytes: Uint8Array) => getBOMEncoding(bytes)?.startsWith("utf-16") ?? false;

/** Images and fonts are mostly zeros and noise. A script with one zero byte in it still runs. */
function isBinary(bytes: Uint8Array): boolean {
  const head = bytes.subarray(0, 4096);
  return !hasUtf16Mark(head) && head.includes(0) &&
    head.filter((byte) => byte < 9).length > head.length / 100;
}

/** The sentences among a binary file's bytes, as in an image's comment. */
function sentencesIn(bytes: Uint8Array): string {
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
function readAsUtf8(bytes: Uint8Array): Uint8Array {
  const runs = new TextDecoder().decode(bytes).split(/(?![\t\r\n])[\p{Cc}\ufffd]/u);
  return encode(runs.filter((run) => run.length >= 8).join("\n"));
}

async function binaryHits(path: string, bytes: Uint8Array): Promise<Hit[]> {
  const hits = (await contentHits(sentencesIn(bytes), "markdown")).map((hit) => ({ ...hit, line: 1 }));
  if (!OPAQUE_NAME.test(path) && !PROGRAM_OR_ARCHIVE.test(decode(bytes.subarray(0, 4)))) return hits;
  const message = "A program or archive, of which only the readable text was judged";
  return [...hits, { check: "opaque-file", line: 1, message, text: `${bytes.length} bytes` }];
}

/** The most severe first, and each text once for each check. A line that fails the gate needs no warning too. */
function distinct(hits: Hit[]): Hit[] {
  const rank = ({ check, severity }: Hit) => SEVERITIES.indexOf(severity ?? CHECKS[check][0]);
  const failing = new Set(hits.filter((hit) => rank(hit) <= 1).map(({ line }) => line));
  const seen = new Set<string>();
  return hits.sort((a, b) => rank(a) - rank(b)).filter(({ check, text, severity, line }) => {
    const key = `${check}\n${text}`;
    return !(severity && failing.has(line)) && !seen.has(key) && seen.add(key);
  });
}

async function judge(
  path: string,
  bytes: Uint8Array,
  pins: Readonly<Record<string, string>>,
): Promise<Inspection> {
  if (!isNamedAsText(path) && isBinary(bytes)) {
    return { surface: classifySurface(path, "text"), hits: await binaryHits(path, bytes) };
  }
  const text = decode(bytes).replace(/\r(?!\n)/g, "\n");
  const kind = classifyFile(path, text);
  const surface = classifySurface(path, kind);
  if (kind === "script") return { surface, hits: await contentHits(text, "script") };
  const hits = await contentHits(text, kind === "config" ? undefined : "markdown");
  try {
    if (kind === "config") return { surface, hits: [...hits, ...configHits(path, text, pins)] };
    const declares = kind === "agent" ||
      (/^\s*---/.test(text) && DECLARES.test(text.slice(0, text.indexOf("\n---", text.indexOf("---")))));
    return { surface, hits: declares ? [...hits, ...frontmatterHits(path, text, kind === "agent")] : hits };
  } catch (error) {
    // In a skill, a settings file that no client could load is a template, and is read as text.
    if (kind === "config" && surface === "skills") {
      return { surface, hits: await contentHits(text, "markdown") };
    }
    return { surface, hits, unreadable: errorMessage(error).split("\n", 1)[0] };
  }
}

export async function inspectFile(
  file: AuditFile,
  pins: Readonly<Record<string, string>>,
): Promise<Inspection> {
  const { path, bytes, skipped } = file;
  const unread = { surface: classifySurface(path, classifyFile(path, "")), hits: [] };
  if (file.unreadable) return { ...unread, unreadable: file.unreadable };
  if (skipped) {
    return {
      ...unread,
      hits: [{ check: "opaque-file", line: 1, message: "Was not audited", text: skipped }],
    };
  }
  if (bytes.length > MAX_TEXT_BYTES && (isNamedAsText(path) || !isBinary(bytes))) {
    return { ...unread, unreadable: "a text file is at most 32 MiB" };
  }
  const inspection = await judge(path, bytes, pins);
  // Most programs ignore the byte-order mark, and read what follows as UTF-8.
  const unmarked = hasUtf16Mark(bytes) ? (await judge(path, readAsUtf8(bytes), pins)).hits : [];
  const hits = distinct([...inspection.hits, ...unmarked]);
  const flooded = hits.slice(MAX_HITS).some(({ severity }) => severity === undefined);
  const unreadable = inspection.unreadable ?? (flooded ? `it has more than ${MAX_HITS} findings` : undefined);
  return { ...inspection, hits: hits.slice(0, MAX_HITS), unreadable };
}
