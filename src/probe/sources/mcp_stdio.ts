// An MCP server as a child process. The SDK's own transport needs Node's, which a worker does not have.
import {
  deserializeMessage,
  type JSONRPCMessage,
  serializeMessage,
  type Transport,
} from "@modelcontextprotocol/client";
import { Refusal } from "../../refusal.ts";
import { LineSplitter, readLines } from "../../store/jsonl.ts";
import { attempt } from "../../store/peek.ts";
import { within } from "../../store/timers.ts";
import { BASE_ENV, pickEnv } from "../child_env.ts";
import { type Child, startChild } from "../child_process.ts";
import type { ProbeContext } from "../context.ts";
import { MAX_ANSWER_BYTES } from "./endpoint.ts";
import type { McpServer } from "./mcp_list.ts";

/** How long a server has to end after its input is closed, and again after SIGTERM. */
const EXIT_MS = 500;

export class ChildTransport implements Transport {
  onmessage?: (message: JSONRPCMessage) => void;
  onclose?: () => void;
  /** Why the server is gone, once it is. */
  failure?: Error;
  private child?: Child;

  constructor(
    private readonly probe: ProbeContext,
    private readonly server: McpServer,
    private readonly onTooLarge: () => void,
  ) {}

  /** Needs the command in the grant. */
  // deno-lint-ignore require-await
  async start(): Promise<void> {
    const { command = "", args, cwd, env } = this.server;
    const { host } = this.probe;
    const program = host.programs[command];
    if (!program) {
      const hint = "Install it or give its full path. A running service then needs a restart.";
      throw new Refusal("program-not-found", `${command} was not found when keryx started`, hint);
    }
    const variables = { ...pickEnv(host.env, BASE_ENV), ...env };
    this.child = startChild(program, { args, cwd, env: variables, stdin: "piped" });
    this.listen(this.child).catch((error) => this.failure = error).finally(() => this.onclose?.());
  }

  async send(message: JSONRPCMessage): Promise<void> {
    await this.child?.write(serializeMessage(message));
  }

  async close(): Promise<void> {
    const { child } = this;
    if (!child) return;
    child.closeInput();
    for (const name of ["SIGTERM", "SIGKILL"] as const) {
      if (!await within(EXIT_MS, child.status)) child.kill(name);
    }
  }

  /** Always ends by throwing why. */
  private async listen(child: Child): Promise<void> {
    let complaint = "";
    const complaints = (async () => {
      for await (const line of readLines(child.stderr, 4000)) if (line?.trim()) complaint = line;
    })().catch(() => {});
    const splitter = new LineSplitter(MAX_ANSWER_BYTES);
    for await (const bytes of child.stdout) {
      const wasOver = splitter.isOver;
      for (const line of splitter.push(bytes)) {
        if (line === undefined && !wasOver) this.onTooLarge();
        // Many servers print a banner among their messages.
        const message = attempt(() => deserializeMessage(line ?? ""));
        if (message) this.onmessage?.(message);
      }
      if (splitter.isOver && !wasOver) this.onTooLarge();
    }
    await within(EXIT_MS, complaints);
    throw new Error(`It has ended${complaint && `: ${complaint}`}`);
  }
}
