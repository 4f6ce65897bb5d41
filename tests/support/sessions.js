// Made-up agent sessions, as Claude Code's transcripts and hook payloads, and what keryx stores of them.
import fs from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/paths.ts";
import { claude } from "../../src/clients/claude/client.ts";
import { waitingCandidates } from "../../src/learn/candidates/waiting.ts";
import { extract } from "../../src/learn/extract.ts";
import { importHistory } from "../../src/learn/history/import.ts";
import { hostOf } from "./host.js";

export const OBSERVATIONS = ".metaproject/data/learning/observations";

/** Stands in a list of calls for the end of a turn and the next prompt. */
export const NEXT_TURN = { prompt: "Go on with the private plan." };

export function bash(command, output = "", exitCode = 0) {
  return { tool: "Bash", input: { command }, output, exitCode };
}

export function edit(path, from, to) {
  return {
    tool: "Edit",
    input: { file_path: path, old_string: from, new_string: to },
    output: "",
    exitCode: 0,
  };
}

export function tool(name, input) {
  return { tool: name, input, output: "", exitCode: 0 };
}

/** A call that the client ends with an error of its own, and no exit code. */
export function failed(name, input, error) {
  return { tool: name, input, output: error, error, exitCode: 1 };
}

/** A call of a real tool, as it was recorded in `/srv/app`. */
export function recorded(name) {
  const text = fs.readFileSync(join(ROOT, "tests/fixtures/tool_output", `${name}.txt`), "utf8");
  const [, command, output, code] = /^\$ (.*)\n([^]*)\n\[exit (\d+)\]\n$/.exec(text);
  return bash(command, output, Number(code));
}

let serial = 0;

/** Each session is a minute later than the one before, unless `at` says when it began. */
export function transcript(calls, { id = `session-${++serial}`, cwd = "/srv/app", at } = {}) {
  let time = new Date(at ?? Date.UTC(2026, 0, 1) + serial * 60_000).getTime();
  const line = (type, content) =>
    JSON.stringify({
      type,
      sessionId: id,
      cwd,
      timestamp: new Date(time++),
      message: { role: type, content },
    });
  const lines = [NEXT_TURN, ...calls].flatMap(
    ({ prompt, tool, input, output, exitCode, declined, error }, index) => {
      if (prompt) return line("user", prompt);
      const content = error ?? (exitCode ? `Exit code ${exitCode}\n${output}` : output);
      return [
        line("assistant", [{ type: "tool_use", id: `toolu_${index}`, name: tool, input }]),
        line("user", [{
          type: "tool_result",
          tool_use_id: `toolu_${index}`,
          content,
          is_error: declined ?? exitCode !== 0,
        }]),
      ];
    },
  );
  return `${lines.join("\n")}\n`;
}

/** Writes each list of calls as a transcript in a new folder, and returns the folder. */
export function writeTranscripts(scratch, sessions, options) {
  const dir = join(scratch.home, `history-${++serial}`);
  fs.mkdirSync(dir);
  for (const [index, calls] of sessions.entries()) {
    scratch.write(join(dir, `${index}.jsonl`), transcript(calls, options));
  }
  return dir;
}

/** Imports the sessions and extracts, without the binary. Resolves to every candidate, best first. */
export async function learnFrom(scratch, sessions, options) {
  const host = hostOf(scratch);
  await importHistory(host, { history: claude.history, path: writeTranscripts(scratch, sessions, options) });
  await extract(host, options);
  return waitingCandidates(host, { all: true }).shown;
}

/** What Claude Code sends its hook when the call has ended. */
export function payloadOf({ tool, input, output, exitCode }, fields = {}) {
  const end = exitCode
    ? { hook_event_name: "PostToolUseFailure", error: `Exit code ${exitCode}\n${output}` }
    : { hook_event_name: "PostToolUse", tool_response: { stdout: output, stderr: "" } };
  const call = {
    session_id: "live",
    tool_name: tool,
    tool_input: input,
    tool_use_id: `toolu_live_${++serial}`,
  };
  return JSON.stringify({ ...call, ...end, ...fields });
}

/** Every stored event, in file order. */
export function eventsOf(scratch) {
  return Object.keys(scratch.tree(OBSERVATIONS)).flatMap((name) =>
    scratch.read(`${OBSERVATIONS}/${name}`).split("\n").filter(Boolean).map((line) => JSON.parse(line))
  );
}

/** Every byte that keryx holds in the project. */
export function storedText(scratch) {
  return Object.values(scratch.tree(".metaproject")).join("\n");
}
