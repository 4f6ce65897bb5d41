// The SDK's own stdio transport needs Node's streams and `process`, which a worker does not have.
import {
  deserializeMessage,
  type JSONRPCMessage,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { readLines, tryParseJson } from "../store/jsonl.ts";
import { writeAll } from "../store/runtime.ts";
import { within } from "../store/timers.ts";
import { encode } from "../text/strings.ts";
import { createServer } from "./server.ts";
import type { Connection } from "./tool.ts";

const MAX_MESSAGE_CHARS = 4 << 20;

/** How long the requests still open at the end of input may take. */
const DRAIN_MS = 30_000;

class StandardStreams implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  private readonly open = new Set<unknown>();
  private onAnswered?: () => void;

  async start(): Promise<void> {}

  async close(): Promise<void> {}

  send(message: JSONRPCMessage): Promise<void> {
    writeAll(Deno.stdout, encode(serializeMessage(message)));
    if (!("method" in message)) this.settle(message.id);
    return Promise.resolve();
  }

  /** Reads to the end of input, then waits for the answers, so that requests from a pipe get theirs. */
  async run(): Promise<void> {
    for await (const line of readLines(Deno.stdin.readable, MAX_MESSAGE_CHARS)) this.receive(line);
    if (this.open.size > 0) await within(DRAIN_MS, new Promise<void>((resolve) => this.onAnswered = resolve));
  }

  private settle(id: unknown): void {
    this.open.delete(id);
    if (this.open.size === 0) this.onAnswered?.();
  }

  private receive(line: string | undefined): void {
    if (line?.trim() === "") return;
    let message: JSONRPCMessage;
    try {
      message = deserializeMessage(line ?? "");
    } catch {
      const error = line === undefined
        ? { code: -32600, message: `A message may have at most ${MAX_MESSAGE_CHARS} characters` }
        : tryParseJson(line) === undefined
        ? { code: -32700, message: "Parse error" }
        : { code: -32600, message: "Invalid request" };
      return void this.send({ jsonrpc: "2.0", error });
    }
    if ("method" in message) {
      if (message.method === "notifications/cancelled") this.settle(message.params?.requestId);
      else if ("id" in message && message.method !== "subscriptions/listen") this.open.add(message.id);
    }
    this.onmessage?.(message);
  }
}

/** Serves until the client closes standard input. Standard output carries only protocol. */
export async function serveOverStdio(connection: Connection, onerror: (error: Error) => void): Promise<void> {
  const transport = new StandardStreams();
  const handle = serveStdio(() => createServer(connection), { transport, onerror });
  await transport.run();
  await handle.close();
}
