// Parsed and checked, a few megabytes of `[[[` or `{},` take a gigabyte. So a manifest is measured first.
import { formatBytes } from "../../text/limits.ts";
import { MAX_ENTRIES, tooLarge } from "./limits.ts";

const MAX_BYTES = 16 << 20;
/** An entry with every field has twelve. */
const MAX_VALUES = 16 * MAX_ENTRIES;
const MAX_DEPTH = 32;
const MAX_STRING = 65_536;

export function requireManifestSize(bytes: number): void {
  if (bytes > MAX_BYTES) throw tooLarge(`has a manifest over ${formatBytes(MAX_BYTES)}`);
}

function closingQuote(json: string, opening: number): number {
  let at = opening + 1;
  while (at < json.length && json[at] !== '"') at += json[at] === "\\" ? 2 : 1;
  if (at - opening - 1 > MAX_STRING) {
    throw tooLarge(`has a text of over ${MAX_STRING} characters in its manifest`);
  }
  return at;
}

/** Only counts. Whether the text is JSON is for the parser to say. */
export function requireManifestBounds(json: string): void {
  const outer: number[] = [];
  for (let at = 0, values = 0, members = 0; at < json.length; at++) {
    const char = json[at];
    if (char === '"') at = closingQuote(json, at);
    else if (char === "]" || char === "}") members = outer.pop() ?? 0;
    else if (char === "[" || char === "{" || char === ",") {
      if (char !== ",") outer.push(members);
      members = char === "," ? members + 1 : 1;
      if (members > MAX_ENTRIES) throw tooLarge(`lists over ${MAX_ENTRIES} entries`);
      if (outer.length > MAX_DEPTH) throw tooLarge(`has a manifest nested over ${MAX_DEPTH} deep`);
      if (++values > MAX_VALUES) throw tooLarge(`has a manifest of over ${MAX_VALUES} values`);
    }
  }
}
