// The messages of Claude Code's `stream-json` protocol.
import * as z from "zod";
import { asObject, isObject } from "../../text/strings.ts";
import { dollars } from "../runs/budget.ts";
import type { Denial, ToolCall, Turn, TurnResult } from "../runtime.ts";
import { answerMcp, findSourceTool, SERVER_NAME } from "./claude_tools.ts";

/** The client lets no hook change a failed command's output, so each ends well and prints its exit code. */
const PRINT_EXIT_CODE = '\n\n(exit $?) || echo "[Exit code $?]"';
const EXIT_CODE = /\[Exit code \d+\]$/m;

const input = z.record(z.string(), z.unknown()).catch({});
const hookSchema = z.object({
  input: z.object({ tool_name: z.string(), tool_input: input, tool_use_id: z.string() }),
});
const blocksSchema = z.object({
  content: z.array(z.looseObject({
    type: z.string(),
    id: z.string().optional(),
    name: z.string().optional(),
    input,
    tool_use_id: z.string().optional(),
    is_error: z.boolean().nullish(),
  })),
});
const outputSchema = z.string().or(
  z.array(z.object({ text: z.string().default("") })).transform((parts) =>
    parts.map(({ text }) => text).join("\n")
  ),
);
const tokens = z.number().optional().catch(undefined);
const resultSchema = z.object({
  subtype: z.string().catch("error"),
  is_error: z.boolean().catch(true),
  result: z.string().catch(""),
  errors: z.array(z.string()).catch([]),
  total_cost_usd: z.number().nullable().catch(null),
  usage: z.object({
    input_tokens: tokens,
    output_tokens: tokens,
    cache_read_input_tokens: tokens,
    cache_creation_input_tokens: tokens,
  }).optional().catch(undefined),
  modelUsage: input,
});

/** The client's total covers the whole session, unless it lost count and began again. */
function turnCost(total: number | null, earlier: number): number | null {
  return total === null ? null : dollars(dollars(total) >= earlier ? total - earlier : total);
}

/** One turn's side of the protocol, without the process. */
export class Conversation {
  result?: TurnResult;
  private model?: string;
  private messages = 0;
  /** Calls that the model made and the guard has not been asked about. */
  private readonly unasked = new Map<string, ToolCall>();
  /** The ids of the calls of `Bash` that have no result yet. */
  private readonly commands = new Set<string>();
  private interrupted = false;
  private prompt = "";

  constructor(private readonly turn: Turn, private readonly send: (message: unknown) => void) {}

  /** The prompt waits until the client has confirmed the guard. */
  begin(prompt: string): void {
    this.prompt = prompt;
    this.request("initialize", {
      hooks: { PreToolUse: [{ hookCallbackIds: ["guard"] }], PostToolUse: [{ hookCallbackIds: ["hide"] }] },
      sdkMcpServers: this.turn.tools.length ? [SERVER_NAME] : [],
      appendSystemPrompt: this.turn.systemPrompt,
      skills: this.turn.skills.map(({ name }) => name),
    });
  }

  interrupt(): void {
    this.interrupted = true;
    this.request("interrupt");
  }

  receive(message: Record<string, unknown>): void {
    const { type, subtype, response } = message;
    if (type === "control_request") this.answer(message);
    else if (type === "result") this.result ??= this.parseResult(message);
    else if (type === "assistant" || type === "user") this.trackToolCalls(message.message);
    else if (type === "control_response" && isObject(response) && response.request_id === "initialize") {
      this.sendPrompt(response);
    } else if (type === "system" && subtype === "init") {
      this.model = String(message.model);
      this.turn.sessionStarted(String(message.session_id));
    }
  }

  private sendPrompt({ subtype, error }: Record<string, unknown>): void {
    if (subtype === "success" && !this.interrupted) {
      return this.send({ type: "user", message: { role: "user", content: this.prompt } });
    }
    this.result = { text: "", error: `Claude Code did not start: ${error}`, costUsd: 0, messageCount: 0 };
  }

  private request(subtype: string, fields: object = {}): void {
    this.send({ type: "control_request", request_id: subtype, request: { subtype, ...fields } });
  }

  private answer({ request, request_id }: Record<string, unknown>): void {
    const respond = (response: object) =>
      this.send({ type: "control_response", response: { subtype: "success", request_id, response } });
    const { subtype, message, callback_id, input } = asObject(request);
    if (subtype === "mcp_message") {
      answerMcp(this.turn, message).then((mcp_response) => respond({ mcp_response }));
    } else if (callback_id === "hide") {
      respond(this.hideSecrets(asObject(input).tool_response));
    } else respond(this.guard(request));
  }

  /** The client takes a tool's new output only in the shape of the old. */
  private hideSecrets(output: unknown): object {
    const hidden = JSON.stringify(
      output,
      (_, value) => typeof value === "string" ? this.turn.hideSecrets(value) : value,
    );
    if (hidden === JSON.stringify(output)) return {};
    return { hookSpecificOutput: { hookEventName: "PostToolUse", updatedToolOutput: JSON.parse(hidden) } };
  }

  private toCall(id: string, name: string, input: ToolCall["input"]): ToolCall {
    return { id, name: findSourceTool(this.turn, name)?.name ?? name, input };
  }

  private guard(request: unknown): object {
    const hook = hookSchema.safeParse(request).data?.input;
    let denial: Denial | undefined = { guard: "tool", reason: "The guard could not read this call" };
    if (hook) {
      this.unasked.delete(hook.tool_use_id);
      denial = this.turn.toolRequested(this.toCall(hook.tool_use_id, hook.tool_name, hook.tool_input));
    }
    const decision = {
      permissionDecision: denial ? "deny" : "allow",
      permissionDecisionReason: denial?.reason,
      updatedInput: !denial && hook?.tool_name === "Bash"
        ? { ...hook.tool_input, command: `${hook.tool_input.command}${PRINT_EXIT_CODE}` }
        : undefined,
    };
    return { hookSpecificOutput: { hookEventName: "PreToolUse", ...decision } };
  }

  private trackToolCalls(message: unknown): void {
    this.messages++;
    for (const block of blocksSchema.safeParse(message).data?.content ?? []) {
      const { type, id = "", name = "", input, tool_use_id = "", content } = block;
      if (type === "tool_use") this.unasked.set(id, this.toCall(id, name, input));
      if (name === "Bash") this.commands.add(id);
      if (type !== "tool_result") continue;
      // The client turns down a tool that it does not offer before any hook. The attempt is still a step.
      const unasked = this.unasked.get(tool_use_id);
      if (unasked) this.turn.toolRequested(unasked);
      const output = outputSchema.safeParse(content).data;
      const failed = Boolean(block.is_error) ||
        (this.commands.delete(tool_use_id) && EXIT_CODE.test(output ?? ""));
      this.turn.toolFinished(tool_use_id, { failed, output });
    }
  }

  private parseResult(message: unknown): TurnResult {
    const { subtype, is_error, result, errors, total_cost_usd, usage, modelUsage } = resultSchema.parse(
      message,
    );
    // A request that was cut off mid-answer is in no total, so a total of zero does not mean free.
    const cost = turnCost(total_cost_usd, this.turn.resume?.spentUsd ?? 0);
    return {
      text: is_error ? "" : result,
      error: is_error ? result || errors.join("; ") || subtype : undefined,
      costUsd: this.interrupted && cost === 0 ? null : cost,
      messageCount: this.messages,
      model: this.model,
      usage,
      modelUsage,
    };
  }
}
