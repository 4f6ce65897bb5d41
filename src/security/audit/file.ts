// Decides how one file is read, and gathers what the checks say of it.
import { errorMessage } from "../../refusal.ts";
import { hasUtf16Mark, isBinary, isProgramOrArchive, readAsUtf8, readText, sentencesIn } from "./binary.ts";
import { type AuditFile, type Hit, hitSeverity, type Pins, SEVERITIES, type Surface } from "./finding.ts";
import { configHits, frontmatterHits } from "./config/read.ts";
import { contentHits } from "./content.ts";
import { classifyFile, classifySurface, isConfigPath } from "./kinds.ts";

export interface Inspection {
  surface: Surface;
  hits: Hit[];
  /** Why the file could not be judged in full. */
  unreadable?: string;
}

const MAX_TEXT_BYTES = 32 << 20;
/** So that a hostile file cannot flood the report. */
const MAX_HITS = 200;

const DECLARES = /^(?:hooks|mcp-?servers|permission-?mode|allowed-?tools)["']?\s*:/im;

async function binaryHits(path: string, bytes: Uint8Array): Promise<Hit[]> {
  const hits = (await contentHits(sentencesIn(bytes), "markdown")).map((hit) => ({ ...hit, line: 1 }));
  if (!isProgramOrArchive(path, bytes)) return hits;
  const message = "A program or archive, of which only the readable text was judged";
  return [...hits, { check: "opaque-file", line: 1, message, text: `${bytes.length} bytes` }];
}

/** The most severe first, and each text once for each check. A line that fails the gate needs no warning too. */
function distinct(hits: Hit[]): Hit[] {
  const rank = (hit: Hit) => SEVERITIES.indexOf(hitSeverity(hit));
  const failing = new Set(hits.filter((hit) => rank(hit) <= 1).map(({ line }) => line));
  const seen = new Set<string>();
  return hits.sort((a, b) => rank(a) - rank(b)).filter(({ check, text, severity, line }) => {
    const key = `${check}\n${text}`;
    return !(severity && failing.has(line)) && !seen.has(key) && seen.add(key);
  });
}

async function inspectBytes({ path, fullPath = path, bytes }: AuditFile, pins: Pins): Promise<Inspection> {
  if (isBinary(path, bytes)) {
    return { surface: classifySurface(path, "text"), hits: await binaryHits(path, bytes) };
  }
  const text = readText(bytes);
  const kind = isConfigPath(fullPath) ? "config" : classifyFile(path, text);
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

export async function inspectFile(file: AuditFile, pins: Pins): Promise<Inspection> {
  const { path, bytes, skipped } = file;
  const unread = { surface: classifySurface(path, classifyFile(path, "")), hits: [] };
  if (file.unreadable) return { ...unread, unreadable: file.unreadable };
  if (skipped) {
    return {
      ...unread,
      hits: [{ check: "opaque-file", line: 1, message: "Was not audited", text: skipped }],
    };
  }
  if (bytes.length > MAX_TEXT_BYTES && !isBinary(path, bytes)) {
    return { ...unread, unreadable: "a text file is at most 32 MiB" };
  }
  const inspection = await inspectBytes(file, pins);
  // Most programs ignore the byte-order mark, and read what follows as UTF-8.
  const unmarked = hasUtf16Mark(bytes)
    ? (await inspectBytes({ ...file, bytes: readAsUtf8(bytes) }, pins)).hits
    : [];
  const hits = distinct([...inspection.hits, ...unmarked]);
  const flooded = hits.slice(MAX_HITS).some(({ severity }) => severity === undefined);
  const unreadable = inspection.unreadable ?? (flooded ? `it has more than ${MAX_HITS} findings` : undefined);
  return { ...inspection, hits: hits.slice(0, MAX_HITS), unreadable };
}
