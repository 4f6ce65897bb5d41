// Drives Claude Code headless over its stream protocol. The guard is a hook that calls back into this
// process, and nothing else is allowed, so a client that has lost the service can run no command.
import { parseFields, readLines } from "../../store/jsonl.ts";
import { Refusal } from "../../refusal.ts";
import { within } from "../../store/timers.ts";
import { startChild } from "../child_process.ts";
import type { ProbeContext } from "../context.ts";
import { claudeArguments, claudeEnvironment, escapePrompt, fillTurnFolder } from "./claude_setup.ts";
import { Conversation } from "./claude_stream.ts";
import type { Runtime, Turn, TurnResult } from "../runtime.ts";
import { closeTurnFolder, openTurnFolder } from "./sessions.ts";

/** A killed client names no cost, so it is interrupted first and given this long. */
const INTERRUPT_MS = 15_000;
const MAX_LINE = 64 << 20;

async function runClaude(
  probe: ProbeContext,
  program: string,
  turn: Turn,
  folder: string,
): Promise<TurnResult> {
  fillTurnFolder(probe, turn, folder);
  const child = startChild(program, {
    args: claudeArguments(probe, turn),
    cwd: probe.settings.workdir,
    env: claudeEnvironment(probe, folder),
    stdin: "piped",
  });
  const conversation = new Conversation(turn, (message) => child.write(`${JSON.stringify(message)}\n`));

  let complaint = "";
  const complaints = (async () => {
    for await (const line of readLines(child.stderr, MAX_LINE)) {
      complaint = `${complaint}\n${line ?? ""}`.slice(-500);
    }
  })().catch(() => {});
  const answered = (async () => {
    for await (const line of readLines(child.stdout, MAX_LINE)) {
      conversation.receive(parseFields(line));
      if (conversation.result) child.closeInput();
    }
  })();
  let deadline: ReturnType<typeof setTimeout> | undefined;
  const interrupt = () => {
    conversation.interrupt();
    deadline = setTimeout(() => child.kill("SIGKILL"), INTERRUPT_MS);
  };

  conversation.begin(escapePrompt(probe, turn.prompt));
  turn.signal.addEventListener("abort", interrupt);
  if (turn.signal.aborted) interrupt();
  try {
    const { code } = await Promise.race([child.status, answered.then(() => child.status)]);
    // A command that outlived the client may hold its pipes open.
    await within(1000, Promise.all([answered, complaints]));
    const error = `Claude Code exited with ${code} and no result. ${complaint.trim()}`;
    return conversation.result ?? { text: "", error, costUsd: null, messageCount: 0 };
  } finally {
    turn.signal.removeEventListener("abort", interrupt);
    clearTimeout(deadline);
    child.kill("SIGKILL");
    child.closeInput();
  }
}

export function claudeRuntime(probe: ProbeContext): Runtime {
  const program = probe.host.programs.claude;
  if (!program) {
    throw new Refusal(
      "runtime-not-found",
      "The runtime `claude` needs Claude Code, which is not on PATH",
      "Install it, or choose another HOOKPROBE_RUNTIME: `builtin` needs only a model, and `replay` none.",
    );
  }
  return async (turn) => {
    const folder = openTurnFolder(probe, turn.resume?.sessionId);
    try {
      return await runClaude(probe, program, turn, folder);
    } finally {
      closeTurnFolder(probe, folder);
    }
  };
}
