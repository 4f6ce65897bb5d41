// The same loop for the investigator: no file tool writes, and its guard sees every call first.
import * as z from "zod";
import { skillFiles } from "../knowledge/skills.ts";
import type { Env, Host } from "../store/host.ts";
import { tryParseJson } from "../store/jsonl.ts";
import { readRecord, writeRecord } from "../store/records.ts";
import { Refusal } from "../refusal.ts";
import { PRIVATE } from "../store/system.ts";
import { isObject, oneLine } from "../text/strings.ts";
import { Conversation, toErrorResult } from "./loop/conversation.ts";
import type { Meter } from "./loop/meter.ts";
import { clientName, type Step, type Tool, tool, type ToolResult } from "./loop/tool.ts";
import { agentEnvironment } from "./process.ts";
import type { ToolCall } from "./providers/types.ts";
import { forArchive, fromArchive } from "./run/archive.ts";
import { instructions } from "./run/instructions.ts";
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
interface GivenTool {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
  call(input: Record<string, unknown>, signal: AbortSignal): Promise<ToolResult>;
}

export interface Inquiry {
  workdir: string;
  /** Where the conversation is kept between turns. */
  file: string;
  systemPrompt: string;
  /** Whether to read the work folder's instruction files. */
  readsMemory: boolean;
  prompt: string;
  skills: readonly Skill[];
  tools: readonly GivenTool[];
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

function givenTool({ call, ...spec }: GivenTool): Tool {
  return tool({
    ...spec,
    input: z.looseObject({}),
    prepare: (input) => ({ subject: spec.name, run: (signal) => call(input, signal) }),
  });
}

/** A call of a tool that is not offered, or with arguments that do not fit, is audited too. */
function recordRejected(inquiry: Inquiry, call: ToolCall, why: string): void {
  const input = tryParseJson(call.arguments);
  inquiry.toolRequested({ id: call.id, name: clientName(call.name), input: isObject(input) ? input : {} });
  inquiry.toolFinished(call.id, { failed: true, output: why });
}

async function perform(inquiry: Inquiry, { id, name, input, action }: Step): Promise<ToolResult> {
  const denial = inquiry.toolRequested({ id, name: clientName(name), input });
  if (denial) return { text: `Refused: ${denial.reason}`, failed: true };
  const result = await Promise.resolve(inquiry.signal).then(action.run).catch(toErrorResult);
  inquiry.toolFinished(id, { failed: result.failed ?? false, output: result.text });
  return { ...result, text: inquiry.hideSecrets(result.text) };
}

/** One turn, from where the last one ended. Returns the report. Needs `bash` and the work folder in the grant. */
export function investigate(host: Host, meter: Meter, inquiry: Inquiry): Promise<string> {
  const { system } = host;
  const { workdir, file, skills, timeoutMs } = inquiry;
  const readable = [workdir, ...skills.map(({ dir }) => dir)].map((path) => ({
    path,
    real: system.locate(path),
  }));
  const root = readable[0]!.real;
  const fileAccess = new FileAccess({ root, readable });
  const save = () =>
    writeRecord(
      system,
      file,
      { schemaVersion: 1, messages: redactDeep(forArchive(conversation.messages)) },
      PRIVATE,
    );
  const conversation: Conversation = new Conversation({
    meter,
    system: [
      inquiry.systemPrompt,
      ...inquiry.readsMemory ? instructions(fileAccess, root, meter.contextWindow).sections : [],
    ].join(
      "\n\n",
    ),
    tools: [
      readTool(fileAccess),
      searchTool(fileAccess, host),
      bashTool({ machine: host, cwd: root, env: agentEnvironment(inquiry.env), timeoutMs }),
      ...skills.length ? [skillTool(host, skills)] : [],
      ...inquiry.tools.map(givenTool),
    ],
    supervisor: {
      perform: (step) => perform(inquiry, step),
      rejected: (call, why) => recordRejected(inquiry, call, why),
      added: save,
      compacted: save,
    },
  }, fromArchive(readRecord(system, file, { schema: windowSchema })?.messages ?? []));
  conversation.add({ role: "user", content: inquiry.prompt });
  return conversation.run(inquiry.signal);
}
