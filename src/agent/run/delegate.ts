import type { Host } from "../../store/host.ts";
import { Refusal } from "../../refusal.ts";
import { Conversation } from "../loop/conversation.ts";
import type { Meter } from "../loop/meter.ts";
import type { Tool } from "../loop/tool.ts";
import type { Delegate } from "../tools/subagent.ts";
import type { Gate } from "./gate.ts";
import { note, subagentPrompt } from "./prompts.ts";

interface Parent {
  host: Host;
  meter: Meter;
  gate: Gate;
  briefing: string;
  /** All that a subagent could be given. */
  tools: readonly Tool[];
}

/** Runs each task in a fresh conversation, behind the parent's own gate and within its limit. */
export function createDelegate({ host, meter, gate, briefing, tools }: Parent): Delegate {
  return async (delegation, signal) => {
    const { name: tool, task: prompt } = delegation;
    const { denial, context } = await gate.fire({ event: "SubagentStart", tool, prompt }, signal);
    if (denial) throw new Refusal("subagent-denied", denial, "Do the task yourself.");
    const conversation = new Conversation({
      meter,
      system: subagentPrompt(host, delegation, briefing),
      tools: tools.filter(({ name }) => delegation.tools.includes(name)),
      supervisor: gate.supervisor(true),
    }, [...context.map(note), { role: "user", content: prompt }]);
    let output: string | undefined;
    try {
      return output = await conversation.run(signal);
    } finally {
      await gate.fire({ event: "SubagentStop", tool, output });
    }
  };
}
