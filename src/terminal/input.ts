// The one reader of keys. Its state is the module's, since a process has one standard input.
import { within } from "../store/timers.ts";
import { decodeKeys, type Key, PASTE_START } from "./keys.ts";

/** A lone escape byte is the Escape key only if nothing follows it this soon. */
const ESCAPE_MS = 40;
/** A paste whose end was lost must not swallow the keyboard for ever. */
const PASTE_MS = 3000;

export const CLOSED: Key = { name: "closed", text: "" };

const decoder = new TextDecoder();
const buffer = new Uint8Array(1 << 16);
/** A read cannot be cancelled, so one that outlasts its wait is kept for the next call. */
let reading: Promise<number | null> | undefined;
let unfinished = "";
let queue: Key[] = [];

/** The keys that arrived together: one for a key press, several for a paste or a pipe. None at the end of input. */
export async function readKeys(): Promise<Key[]> {
  while (queue.length === 0) {
    reading ??= Deno.stdin.read(buffer);
    const wait = unfinished.startsWith(PASTE_START) ? PASTE_MS : ESCAPE_MS;
    const size = await (unfinished ? within(wait, reading) : reading);
    const isLate = size === undefined;
    if (!isLate) reading = undefined;
    if (size === null) break;
    const text = isLate ? "" : decoder.decode(buffer.subarray(0, size), { stream: true });
    ({ keys: queue, rest: unfinished } = decodeKeys(unfinished + text, isLate));
  }
  return queue.splice(0);
}

/** Whether `readKey` would answer at once. */
export function hasKeys(): boolean {
  return queue.length > 0;
}

export async function readKey(): Promise<Key> {
  if (!hasKeys()) queue = await readKeys();
  return queue.shift() ?? CLOSED;
}

/** Keys arrive one by one and are not shown for as long as `use` runs. */
export async function inRawMode<T>(use: () => Promise<T>): Promise<T> {
  Deno.stdin.setRaw(true);
  try {
    return await use();
  } finally {
    Deno.stdin.setRaw(false);
  }
}
