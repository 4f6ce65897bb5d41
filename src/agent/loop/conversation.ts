// The loop: ask the model, run the tools that it calls, and ask again until it calls none.
import { Refusal, toRefusal } from "../../refusal.ts";
import type { Message, Reply, ToolCall, ToolSpec } from "../providers/types.ts";
import { Blocked } from "./blocked.ts";
import {
  COMPACT_AT,
  compacted,
  countMessageTokens,
  countRequestTokens,
  cutToTokens,
  summaryRequest,
  tailStart,
} from "./compaction.ts";
import type { Meter } from "./meter.ts";
import { prepareStep, type Step, type Tool, type ToolResult, toToolSpec } from "./tool.ts";

const MAX_RESULT_TOKENS = 13_000;

/** Whoever runs a conversation: shows it, guards its tools and keeps it. */
export interface Supervisor {
  /** Runs the step, or answers why not. */
  perform(step: Step, signal: AbortSignal): Promise<ToolResult>;
  /** A call that never became a step. */
  rejected?(call: ToolCall, why: string): void;
  waiting?(): void;
  text?(piece: string): void;
  notice?(text: string): void;
  /** A reply comes together with the results of its calls. */
  added?(messages: readonly Message[]): void;
  compacting?(): Promise<void>;
  compacted?(window: readonly Message[]): void;
}

interface Setup {
  meter: Meter;
  system: string;
  tools: readonly Tool[];
  supervisor: Supervisor;
}

/** A fault as the model reads it. */
export function toErrorResult(error: unknown): ToolResult {
  const { message, hint, reason } = toRefusal(error);
  const text = reason === "internal-error" ? message : `${message.replace(/\.$/, "")}. ${hint}`;
  return { text, failed: true, summary: message };
}

export class Conversation {
  /** The provider's own count of the first `messages`, which beats an estimate. */
  private counted?: { messages: number; tokens: number };
  private specs?: ToolSpec[];

  constructor(private readonly setup: Setup, public messages: Message[] = []) {}

  /** How many tokens the next request would hold. */
  get tokens(): number {
    const { counted, messages, setup: { system } } = this;
    if (counted) return counted.tokens + countMessageTokens(messages.slice(counted.messages));
    return countRequestTokens({ system, tools: this.toolSpecs(), messages });
  }

  add(...messages: Message[]): void {
    this.messages.push(...messages);
    this.setup.supervisor.added?.(messages);
  }

  /** Runs until the model calls no tool, and returns its last words. Whatever ends it, no call lacks a result. */
  async run(signal: AbortSignal): Promise<string> {
    while (true) {
      const { message, usage, stop } = await this.ask(signal);
      if (stop === "refusal") {
        this.counted = undefined;
        throw new Refusal(
          "model-declined",
          "The provider declined to answer",
          "Put the request another way.",
        );
      }
      const tokens = usage.input + usage.cacheRead + usage.cacheWrite + usage.output;
      this.counted = tokens > 0 ? { messages: this.messages.length + 1, tokens } : undefined;
      if (stop === "length") {
        this.setup.supervisor.notice?.("The reply was cut off at the model's output limit.");
      }
      await this.answerCalls(message, signal);
      if (message.toolCalls?.length) continue;
      if (!message.content.trim()) this.setup.supervisor.notice?.("The model's reply was empty.");
      return message.content;
    }
  }

  /** False if there was nothing to summarise. */
  async compact(signal: AbortSignal): Promise<boolean> {
    const { meter, supervisor } = this.setup;
    if (this.messages.length < 2) return false;
    await supervisor.compacting?.();
    supervisor.notice?.("Compacting the conversation.");
    supervisor.waiting?.();
    // A server that overflowed has a smaller window than keryx knows of.
    const window = Math.min(meter.contextWindow, Math.ceil(this.tokens / COMPACT_AT));
    const start = tailStart(this.messages, window);
    const request = summaryRequest(this.messages.slice(0, start), window);
    const { message } = await meter.reply({ ...request, signal });
    if (!message.content.trim()) {
      throw new Refusal(
        "compaction-failed",
        "The model wrote no summary",
        "Try again, or start a new session.",
      );
    }
    this.messages = compacted(this.messages, start, message.content, window);
    this.counted = undefined;
    supervisor.compacted?.(this.messages);
    return true;
  }

  private toolSpecs(): ToolSpec[] {
    return this.specs ??= this.setup.tools.map(toToolSpec);
  }

  private async ask(signal: AbortSignal): Promise<Reply> {
    if (this.tokens > this.setup.meter.contextWindow * COMPACT_AT) await this.compact(signal);
    try {
      return await this.request(signal);
    } catch (error) {
      const overflowed = error instanceof Refusal && error.reason === "context-overflow";
      if (overflowed && await this.compact(signal)) return this.request(signal);
      throw error;
    }
  }

  private request(signal: AbortSignal): Promise<Reply> {
    const { meter, system, supervisor } = this.setup;
    supervisor.waiting?.();
    return meter.reply({
      system,
      messages: this.messages,
      tools: this.toolSpecs(),
      signal,
      onText: (piece) => supervisor.text?.(piece),
      onCall: () => supervisor.waiting?.(),
      onRetry(cause, waitMs) {
        supervisor.notice?.(`${cause.replace(/\.$/, "")}. Trying again in ${(waitMs / 1000).toFixed(1)} s.`);
        supervisor.waiting?.();
      },
    });
  }

  private async answerCalls(reply: Message, signal: AbortSignal): Promise<void> {
    const limit = Math.min(MAX_RESULT_TOKENS, this.setup.meter.contextWindow / 3);
    const results: Message[] = [];
    let blocked: Blocked | undefined;
    for (const call of reply.toolCalls ?? []) {
      let result: ToolResult = { text: "Not run: the turn was stopped.", failed: true };
      try {
        if (!blocked && !signal.aborted) result = await this.call(call, signal);
      } catch (error) {
        if (error instanceof Blocked) blocked = error;
        result = signal.aborted ? { text: "Stopped by the user.", failed: true } : toErrorResult(error);
      }
      const content = cutToTokens(result.text, limit) || "(no output)";
      results.push({ role: "tool", toolCallId: call.id, content, isError: result.failed });
    }
    this.add(reply, ...results);
    signal.throwIfAborted();
    if (blocked) throw blocked;
  }

  private call(call: ToolCall, signal: AbortSignal): Promise<ToolResult> {
    const { tools, supervisor } = this.setup;
    let step: Step;
    try {
      step = prepareStep(tools, call);
    } catch (error) {
      supervisor.rejected?.(call, toRefusal(error).message);
      throw error;
    }
    return supervisor.perform(step, signal);
  }
}
