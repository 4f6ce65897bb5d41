import { resolve } from "pathe";
import type { Hook, HookEvent } from "../../knowledge/hooks.ts";
import type { Host } from "../../store/host.ts";
import { tryParseJson } from "../../store/jsonl.ts";
import { errorMessage } from "../../refusal.ts";
import { asObject, cutMiddle, isObject, oneLine } from "../../text/strings.ts";
import { clientName } from "../loop/tool.ts";
import { agentEnvironment, runProcess } from "../process.ts";

export interface HookOccurrence {
  event: HookEvent;
  /** One of keryx's tools, or for the subagent events an agent's name. */
  tool?: string;
  toolUseId?: string;
  input?: Record<string, unknown>;
  prompt?: string;
  output?: string;
  exitCode?: number;
}

export interface Verdict {
  /** Why a gate said no. */
  denial?: string;
  warnings: string[];
  /** Text for the model. */
  context: string[];
}

/** At the other events nothing is left to stop, so a gate can only warn. */
const GATED: readonly HookEvent[] = ["UserPromptSubmit", "PreToolUse", "SubagentStart"];

/** A matcher is `*` or a regular expression for the whole name, keryx's or Claude Code's, in any case. */
function matchesTool(matcher: string, tool: string | undefined): boolean {
  if (tool === undefined || matcher === "" || matcher === "*") return true;
  try {
    const pattern = new RegExp(`^(?:${matcher})$`, "i");
    return pattern.test(tool) || pattern.test(clientName(tool));
  } catch {
    // A gate with a typing error in its matcher must not let everything through.
    return true;
  }
}

/** Claude Code's shape, so that a script written for it works here. */
function buildPayload(host: Host, sessionId: string, occurrence: HookOccurrence): string {
  const { event, tool, toolUseId, input, prompt, output, exitCode } = occurrence;
  return JSON.stringify({
    hook_event_name: event,
    session_id: sessionId,
    cwd: host.roots.project,
    [event.startsWith("Subagent") ? "agent_type" : "tool_name"]: tool && clientName(tool),
    tool_use_id: toolUseId,
    tool_input: input,
    tool_response: output === undefined
      ? undefined
      : { output: cutMiddle(output, 30_000), exit_code: exitCode },
    prompt,
  });
}

/** What a hook printed: JSON as Claude Code's hooks write it, or plain text. */
function parseHookOutput(stdout: string): { objection?: string; context?: string } {
  const json = tryParseJson(stdout);
  if (!isObject(json)) return { context: stdout.trim() };
  const said = { ...json, ...asObject(json.hookSpecificOutput) };
  const denies = [said.decision, said.permissionDecision].some((it) => it === "block" || it === "deny");
  return {
    objection: denies
      ? String(said.reason ?? said.permissionDecisionReason ?? "it gave no reason")
      : undefined,
    context: typeof said.additionalContext === "string" ? said.additionalContext : undefined,
  };
}

async function runHook(
  host: Host,
  { command, timeoutMs }: Hook,
  input: string,
  signal?: AbortSignal,
): Promise<ReturnType<typeof parseHookOutput>> {
  const { project } = host.roots;
  try {
    const { code, stdout, stderr, ended } = await runProcess(host, {
      argv: command!.argv,
      cwd: resolve(project, command!.cwd ?? "."),
      env: agentEnvironment({ ...host.env, ...command!.env, KERYX_PROJECT_DIR: project }),
      input,
      timeoutMs,
      signal,
    });
    if (ended) return { objection: ended === "timeout" ? `it took over ${timeoutMs} ms` : "it was stopped" };
    return code === 0
      ? parseHookOutput(stdout)
      : { objection: stderr.trim() || stdout.trim() || `exit code ${code}` };
  } catch (error) {
    return { objection: errorMessage(error) };
  }
}

/** Runs the hooks of one event in order, up to the first gate that says no. A gate that fails says no. */
export async function runHooks(
  host: Host,
  hooks: readonly Hook[],
  sessionId: string,
  occurrence: HookOccurrence,
  signal?: AbortSignal,
): Promise<Verdict> {
  const verdict: Verdict = { warnings: [], context: [] };
  for (const hook of hooks) {
    if (hook.event !== occurrence.event || !hook.enabled || !hook.command) continue;
    if (!matchesTool(hook.matcher, occurrence.tool)) continue;
    const payload = buildPayload(host, sessionId, occurrence);
    const { objection, context } = await runHook(host, hook, payload, signal);
    signal?.throwIfAborted();
    if (hook.class === "context" && context) verdict.context.push(cutMiddle(context, 8000));
    if (objection === undefined) continue;
    const said = `Hook ${hook.id}: ${oneLine(objection, 1000)}`;
    if (hook.class === "gate" && GATED.includes(hook.event)) return { ...verdict, denial: said };
    verdict.warnings.push(said);
    if (hook.class.startsWith("gate")) verdict.context.push(said);
  }
  return verdict;
}
