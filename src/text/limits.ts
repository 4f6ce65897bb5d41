// The limits that most readers share. docs/limits.md lists them beside those of single formats.

/** Any file that is read whole. As large as an unpacked bundle, so that whatever was imported can be read. */
export const MAX_WHOLE_FILE_BYTES = 264 << 20;

/** Settings and Markdown that people edit. */
export const MAX_EDITED_FILE_BYTES = 8 << 20;

/** Far more levels than real data has, and far fewer than would overflow the stack of code that walks it. */
export const MAX_DEPTH = 200;

export const TOO_DEEP = `it is nested more than ${MAX_DEPTH} levels deep`;

export function isTooDeep(value: unknown, room = MAX_DEPTH): boolean {
  if (typeof value !== "object" || value === null) return false;
  return room === 0 || Object.values(value).some((part) => isTooDeep(part, room - 1));
}

function countUpTo(text: string, char: string, most: number): number {
  let found = 0;
  for (let at = -1; found < most && (at = text.indexOf(char, at + 1)) >= 0;) found++;
  return found;
}

function endOfString(json: string, start: number): number {
  for (let at = start; (at = json.indexOf('"', at)) >= 0; at++) {
    let slashes = 0;
    while (json[at - 1 - slashes] === "\\") slashes++;
    if (slashes % 2 === 0) return at + 1;
  }
  return json.length;
}

/** Measured before parsing, since parsed brackets take a hundred times their size. Allows for comments. */
export function isJsonTooDeep(json: string): boolean {
  // Nearly every text has too few brackets to need the scan.
  if (json.length <= MAX_DEPTH) return false;
  if (countUpTo(json, "[", MAX_DEPTH + 1) + countUpTo(json, "{", MAX_DEPTH + 1) <= MAX_DEPTH) return false;
  const tokens = /["[\]{}]|\/\/.*|\/\*[^]*?(?:\*\/|$)/g;
  // A bracket of the wrong kind closes nothing for a parser that goes on after an error.
  const closers: string[] = [];
  for (let token; (token = tokens.exec(json)?.[0]);) {
    if (token === '"') tokens.lastIndex = endOfString(json, tokens.lastIndex);
    else if (token === closers.at(-1)) closers.pop();
    else if ((token === "[" || token === "{") && closers.push(token === "[" ? "]" : "}") > MAX_DEPTH) {
      return true;
    }
  }
  return false;
}

/** "64 KiB", "8 MiB". Rounded up, so that a file just past a limit does not seem to be at it. */
export function formatBytes(bytes: number): string {
  const [unit, size] = bytes >= 1 << 20 ? ["MiB", 1 << 20] : bytes >= 1024 ? ["KiB", 1024] : ["bytes", 1];
  return `${Math.ceil(bytes / size * 10) / 10} ${unit}`;
}
