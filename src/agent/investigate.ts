// The same loop for the investigator: no file tool writes, and its guard sees every call first.
import * as z from "zod";
import { skillFiles } from "../knowledge/skills.ts";
import type { Env, Host } from "../store/host.ts";
import { parseFields } from "../store/jsonl.ts";
import { readRecord, writeRecord } from "../store/records.ts";
import { Refusal } from "../refusal.ts";
import { PRIVATE } from "../store/system.ts";
import { oneLine } from "../text/strings.ts";
import { Conversation, toErrorResult } from "./loop/conversation.ts";
import type { Meter } from "./loop/meter.ts";
import { clientName, type Step, type Tool, tool, type ToolResult } from "./loop/tool.ts";
import { agentEnvironment } from "./process.ts";
import type { ToolCall } from "./providers/types.ts";
import { forArchive, fromArchive } from "./run/archive.ts";
import { readInstructions } from "./run/instructions.ts";
import { messageSchema } from "./session/records.ts";
import { redactDeep } from "./session/redact.ts";
import { type BashSetting, bashTool } from "./tools/bash.ts";
import { readTool } from "./tools/read.ts";
import { searchTool } from "./tools/search.ts";
import { FileAccess } from "./tools/file_access.ts";

export const windowSchema = z.looseObject({ schemaVersion: z.literal(1), messages: z.array(messageSchema) });

interface Skill {
  name: string;
  description: string;
  dir: string;
}

/** A tool that the investigator runs itself. */
interface ExternalTool {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
  call(input: Record<string, unknown>, signal: AbortSignal): Promise<ToolResult>;
}

interface InvestigationTurn {
  workdir: string;
  /** Where the conversation is kept between turns. */
  file: string;
  systemPrompt: string;
  /** Whether to read the work folder's instruction files. */
  readsMemory: boolean;
  prompt: string;
  skills: readonly Skill[];
  tools: readonly ExternalTool[];
  hideSecrets(text: string): string;
  env: Env;
  timeoutMs: BashSetting["timeoutMs"];
  signal: AbortSignal;
  /** Takes Claude Code's tool names. A returned reason means that the call must not run. */
  toolRequested(
    call: { id: string; name: string; input: Record<string, unknown> },
  ): { reason: string } | undefined;
  toolFinished(id: string, outcome: { failed: boolean; output: string }): void;
}

function skillTool({ system }: Host, skills: readonly Skill[]): Tool {
  return tool({
    name: "skill",
    description: ["Load a skill:", ...skills.map((it) => `- ${it.name}: ${oneLine(it.description, 300)}`)]
      .join("\n"),
    input: z.object({ skill: z.string() }),
    prepare: ({ skill }) => ({
      subject: skill,
      run() {
        const dir = skills.find(({ name }) => name === skill)?.dir;
        const [path] = dir ? skillFiles(system, dir) : [];
        if (!path) {
          throw new Refusal("skill-not-found", `There is no skill named ${skill}`, "Go on without it.");
        }
        return { text: `The skill's folder is ${dir}.\n\n${system.readText(path, 1 << 20)}` };
      },
    }),
  });
}

function externalTool({ call, ...spec }: ExternalTool): Tool {
  return tool({
    ...spec,
    input: z.looseObject({}),
    prepare: (input) => ({ subject: spec.name, run: (signal) => call(input, signal) }),
  });
}

/** A call of a tool that is not offered, or with arguments that do not fit, is audited too. */
function recordRejected(turn: InvestigationTurn, call: ToolCall, why: string): void {
  turn.toolRequested({ id: call.id, name: clientName(call.name), input: parseFields(call.arguments) });
  turn.toolFinished(call.id, { failed: true, output: why });
}

async function perform(turn: InvestigationTurn, { id, name, input, action }: Step): Promise<ToolResult> {
  const denial = turn.toolRequested({ id, name: clientName(name), input });
  if (denial) return { text: `Refused: ${denial.reason}`, failed: true };
  const run = async () => await action.run(turn.signal);
  const result = await run().catch(toErrorResult);
  turn.toolFinished(id, { failed: result.failed ?? false, output: result.text });
  return { ...result, text: turn.hideSecrets(result.text) };
}

/** One turn, from where the last one ended. Returns the report. Needs `bash` and the work folder in the grant. */
export function investigate(host: Host, meter: Meter, turn: InvestigationTurn): Promise<string> {
  const { system } = host;
  const { workdir, file, skills, timeoutMs } = turn;
  const folders = [workdir, ...skills.map(({ dir }) => dir)];
  const readable = folders.map((path) => ({ path, real: system.locate(path) }));
  const root = readable[0]!.real;
  const fileAccess = new FileAccess({ root, readable });
  const instructions = turn.readsMemory
    ? readInstructions(fileAccess, root, meter.contextWindow).sections
    : [];
  const save = () => {
    const messages = redactDeep(forArchive(conversation.messages));
    writeRecord(system, file, { schemaVersion: 1, messages }, PRIVATE);
  };
  const conversation: Conversation = new Conversation({
    meter,
    system: [turn.systemPrompt, ...instructions].join("\n\n"),
    tools: [
      readTool(fileAccess),
      searchTool(fileAccess, host),
      bashTool({ machine: host, cwd: root, env: agentEnvironment(turn.env), timeoutMs }),
      ...skills.length ? [skillTool(host, skills)] : [],
      ...turn.tools.map(externalTool),
    ],
    supervisor: {
      perform: (step) => perform(turn, step),
      rejected: (call, why) => recordRejected(turn, call, why),
      added: save,
      compacted: save,
    },
  }, fromArchive(readRecord(system, file, { schema: windowSchema })?.messages ?? []));
  conversation.add({ role: "user", content: turn.prompt });
  return conversation.run(turn.signal);
}
