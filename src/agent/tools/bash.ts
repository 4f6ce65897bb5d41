import * as z from "zod";
import type { Env, Machine } from "../../store/host.ts";
import { type Tool, tool, type ToolResult } from "../loop/tool.ts";
import { type Outcome, requireBash, runProcess } from "../process.ts";
import { looksBinary } from "./binary.ts";

// deno-lint-ignore no-control-regex
const TERMINAL_SEQUENCE = /\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]{0,500}(?:\x07|\x1b\\)|[()][A-Z0-9])/g;

/** Without colours, and with only the last state of a progress bar. */
function cleanOutput(output: string): string {
  if (looksBinary(output)) {
    return "[Binary output is not shown. Send it to a file, or through xxd or strings.]";
  }
  return output.replace(TERMINAL_SEQUENCE, "").split("\n")
    .map((line) => line.split("\r").findLast(Boolean) ?? "").join("\n").trimEnd();
}

function formatOutcome({ code, stdout, stderr, ended }: Outcome, timeoutMs: number): ToolResult {
  const why = {
    timeout: `[Stopped: still running after ${timeoutMs / 1000} s.]`,
    flood: "[Stopped: its output had no end.]",
    stopped: "[Stopped by the user.]",
  };
  const status = ended ? why[ended] : code === 0 ? "" : `[Exit code ${code}]`;
  const text = [cleanOutput(stdout + stderr), status].filter(Boolean).join("\n");
  return { text, failed: status !== "", exitCode: ended ? undefined : code };
}

export interface BashSetting {
  machine: Pick<Machine, "programs">;
  cwd: string;
  env: Env;
  /** The default and the most that the model may ask for. */
  timeoutMs: { usual: number; most: number };
}

export function bashTool({ machine, cwd, env, timeoutMs: { usual, most } }: BashSetting): Tool {
  return tool({
    name: "bash",
    description:
      "Run a bash command in the project's top folder. Each call is a new shell with no terminal " +
      "and no input, and whatever it leaves running ends with it.",
    input: z.object({
      command: z.string().min(1).max(100_000),
      timeout_seconds: z.number().positive().optional().describe(
        `Default ${usual / 1000}, at most ${most / 1000}`,
      ),
    }),
    prepare: ({ command, timeout_seconds }) => ({
      subject: command,
      needs: "bash",
      async run(signal) {
        const timeoutMs = Math.min(timeout_seconds ? timeout_seconds * 1000 : usual, most);
        // One pipe for both streams keeps their order.
        const argv = [requireBash(machine), "--norc", "-c", `exec 2>&1; ${command}`, "bash"];
        return formatOutcome(await runProcess(machine, { argv, cwd, env, timeoutMs, signal }), timeoutMs);
      },
    }),
  });
}
