// Everything between a tool call and its effect: hooks, approval, the observer and the display.
import type { Hook } from "../../knowledge/hooks.ts";
import type { Host } from "../../store/host.ts";
import { oneLine } from "../../text/strings.ts";
import type { Allowances } from "../allowances.ts";
import { type HookOccurrence, runHooks, type Verdict } from "../hooks/run.ts";
import { Blocked } from "../loop/blocked.ts";
import { type Supervisor, toErrorResult } from "../loop/conversation.ts";
import type { Step, ToolResult } from "../loop/tool.ts";
import type { Learning, Person, View } from "./ports.ts";

export interface GateSetup {
  host: Host;
  view: View;
  person?: Person;
  allowances: Allowances;
  /** Only those that may run. */
  hooks: readonly Hook[];
  learning: Learning;
}

const DECLINED = "The user declined this. Do not reach the same end another way; ask what they want instead.";

function unapproved({ name, action }: Step): Blocked {
  const remedy = action.needs === "instructions"
    ? "only a person can approve it"
    : `see --allow ${action.needs}`;
  return new Blocked("other", `Not allowed: ${name} ${oneLine(action.subject, 200)} (${remedy})`);
}

export class Gate {
  constructor(
    private readonly setup: GateSetup,
    private readonly sessionId: string,
    private readonly onRun: (step: Step) => void,
  ) {}

  /** Tells the observer, the guard and the hooks. */
  async fire(occurrence: HookOccurrence, signal?: AbortSignal, agentId?: string): Promise<Verdict> {
    const { host, hooks, learning, view } = this.setup;
    await learning.observe(this.sessionId, occurrence);
    const guarded = await learning.guard(this.sessionId, occurrence, agentId);
    if (guarded?.denies) return { denial: guarded.text, warnings: [], context: [] };
    const verdict = await runHooks(host, hooks, this.sessionId, occurrence, signal);
    for (const warning of verdict.warnings) view.notice(warning);
    return guarded?.text ? { ...verdict, context: [guarded.text, ...verdict.context] } : verdict;
  }

  /** A subagent's calls are `nested`: guarded like any other, but its text is not shown. */
  supervisor(nested: boolean): Supervisor {
    const { view } = this.setup;
    const agentId = nested ? crypto.randomUUID() : undefined;
    return {
      perform: (step, signal) => this.perform(step, agentId, signal),
      rejected({ name }, why) {
        view.step({ name: oneLine(name, 40), subject: "", nested });
        view.result({ text: why, failed: true }, nested);
      },
      waiting: () => view.waiting("Thinking"),
      text: nested ? undefined : (piece) => view.text(piece),
      notice: (text) => view.notice(text),
      compacting: async () => void await this.fire({ event: "PreCompact" }, undefined, agentId),
    };
  }

  private async perform(step: Step, agentId: string | undefined, signal: AbortSignal): Promise<ToolResult> {
    const nested = agentId !== undefined;
    const { view, allowances } = this.setup;
    const call = { tool: step.name, toolUseId: step.id, input: step.input };
    const before = await this.fire({ event: "PreToolUse", ...call }, signal, agentId);
    const asking = !before.denial && !allowances.covers(step.action);
    const { subject, diff } = step.action;
    view.step({ name: step.name, subject, diff: before.denial ? undefined : diff, nested, asking });
    if (before.denial) {
      const denied = { text: `Denied. ${before.denial}`, failed: true };
      view.result(denied, nested);
      return denied;
    }
    if (asking && !await this.approved(step)) return { text: DECLINED, failed: true };

    const result = await this.run(step, signal);
    view.result(result, nested);
    if (signal.aborted) return result;
    const event = result.failed ? "PostToolUseFailure" : "PostToolUse";
    // Not under the signal: the tool has had its effect, and the model must learn of it.
    const outcome = { output: result.text, exitCode: result.exitCode };
    const after = await this.fire({ event, ...call, ...outcome }, undefined, agentId);
    return { ...result, text: [result.text, ...before.context, ...after.context].join("\n\n") };
  }

  private async approved(step: Step): Promise<boolean> {
    const { person, allowances } = this.setup;
    if (!person) throw unapproved(step);
    const answer = await person.approve(step);
    if (answer === "always") allowances.remember(step.action);
    return answer !== "no";
  }

  private async run(step: Step, signal: AbortSignal): Promise<ToolResult> {
    this.setup.view.waiting("Running");
    this.onRun(step);
    try {
      return await step.action.run(signal);
    } catch (error) {
      if (error instanceof Blocked || signal.aborted) throw error;
      return toErrorResult(error);
    }
  }
}
