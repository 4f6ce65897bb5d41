// The one line a day that tells the person, and never the model, to open the inbox.
import { type Estimate, estimateWaiting, MANY_EVENTS } from "../app/review/estimate.ts";
import { NOTICE_FIELDS } from "../clients/hook_tables.ts";
import { DAY_MS } from "../store/days.ts";
import type { Store } from "../store/host.ts";
import { noticePath } from "../store/layout.ts";
import { readAt } from "../store/open_file.ts";
import { lockWithin, writeAll } from "../store/runtime.ts";
import { count, decode, encode } from "../text/strings.ts";

const LOCK_WAIT_MS = 100;

/** Records that the line is given, and returns the field that carries it. Needs no permission. */
export type Notice = () => Promise<Record<string, string> | undefined>;

/** A time far ahead, left by a wrong clock, must not silence the line for good. */
function isRecent(time = ""): boolean {
  return Math.abs(Date.now() - Date.parse(time.trim())) < DAY_MS;
}

function describe({ waiting, hasManyUnread }: Estimate): string | undefined {
  if (waiting > 0) {
    return `${count(waiting, "item waits", "items wait")} for you. Run \`keryx inbox\` in a terminal.`;
  }
  if (hasManyUnread) return `${MANY_EVENTS}+ new events may hold lessons. Run \`keryx inbox\` in a terminal.`;
}

/** Under a lock, since sessions may start together. */
async function recordNotice(file: Deno.FsFile): Promise<boolean> {
  if (!await lockWithin(file, LOCK_WAIT_MS)) return false;
  if (isRecent(decode(readAt(file, 0, 64)))) return false;
  file.truncateSync(0);
  file.seekSync(0, Deno.SeekMode.Start);
  writeAll(file, encode(`${new Date().toISOString()}\n`));
  return true;
}

/** Undefined if no line is due. A line that cannot be recorded is not given, or it would come every time. */
export function prepareNotice(store: Store, client: string, accepted: Iterable<string>): Notice | undefined {
  const { system, roots } = store;
  if (!roots.initialised || !Object.hasOwn(NOTICE_FIELDS, client)) return undefined;
  try {
    if (isRecent(system.readText(noticePath(roots), 1024))) return undefined;
    const line = describe(estimateWaiting(store, new Set(accepted)));
    if (!line) return undefined;
    const file = system.open(noticePath(roots), { read: true, write: true, create: true });
    return async () =>
      await recordNotice(file).catch(() => false) ? { [NOTICE_FIELDS[client]!]: line } : undefined;
  } catch {
    return undefined;
  }
}
