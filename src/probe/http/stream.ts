import { encode } from "../../text/strings.ts";
import type { Listener, Runs } from "../runs/store.ts";

const PING_MS = 15_000;
/** A reader that falls this many lines behind is dropped, and can connect again. */
const MAX_BACKLOG = 1000;

/** A response of JSON lines: `first`, then what `listen` sends for each change, until a line of type `done`. */
export function liveLines(
  runs: Runs,
  first: readonly { type: string }[],
  lineFor: (...change: Parameters<Listener>) => { type: string } | undefined,
): Response {
  let stop = () => {};
  const stream = new ReadableStream<Uint8Array>({
    start(controller) {
      const send = (line: { type: string } | undefined) => {
        if (!line) return;
        controller.enqueue(encode(`${JSON.stringify(line)}\n`));
        if (line.type !== "done" && (controller.desiredSize ?? 0) > -MAX_BACKLOG) return;
        stop();
        controller.close();
      };
      const listener: Listener = (...change) => send(lineFor(...change));
      const timer = setInterval(() => send({ type: "ping" }), PING_MS);
      stop = () => {
        clearInterval(timer);
        runs.listeners.delete(listener);
      };
      runs.listeners.add(listener);
      first.forEach(send);
    },
    cancel: () => stop(),
  });
  // `no-transform` keeps the server and proxies from compressing, which would hold lines back.
  const headers = { "Content-Type": "application/x-ndjson", "Cache-Control": "no-store, no-transform" };
  return new Response(stream, { headers });
}
