// The hook's first step after it has given up its permissions.
import type { Activity } from "../learn/capture/event.ts";
import { droppedEvent, parsePayload } from "../learn/capture/payload.ts";
import { waitUpTo } from "../store/runtime.ts";
import { decode } from "../text/strings.ts";

const MAX_BYTES = 1 << 20;
const DEADLINE_MS = 2000;

/** Reads one payload from standard input. A pipe that is left open gives what it had by the deadline. */
export async function readActivity(client: string): Promise<Activity | undefined> {
  const bytes = new Uint8Array(MAX_BYTES + 1);
  let total = 0;
  const read = async () => {
    // Input past the limit is still taken, and thrown away, so that the client's write does not fail.
    for (let size; (size = await Deno.stdin.read(bytes.subarray(total > MAX_BYTES ? 0 : total))) !== null;) {
      total += size;
    }
    return true;
  };
  const ended = await waitUpTo(DEADLINE_MS, read());
  if (total > MAX_BYTES) throw droppedEvent("input-too-large");
  const text = decode(bytes.subarray(0, total));
  if (!ended && !text.trimEnd().endsWith("}")) throw droppedEvent("input-timed-out");
  return parsePayload(client, text);
}
