import { utcDay } from "../../store/days.ts";
import { appendJsonLines, readJsonLines } from "../../store/jsonl.ts";
import { PRIVATE } from "../../store/system.ts";
import { clip, isObject, oneLine, shorten } from "../../text/strings.ts";
import { CLIENT_TOOLS, guardTool, type Offered } from "../guard/tools.ts";
import type { ToolCall, Turn } from "../runtime.ts";
import type { ProbeContext } from "../context.ts";
import type { Run, Step } from "./records.ts";

const KEPT_STEPS = 400;

/** The one argument that tells a reader what a call did. Of a source's tool, any argument may matter. */
function describeCall({ name, input }: ToolCall): string {
  if (!CLIENT_TOOLS.includes(name)) {
    return Object.entries(input).sort(([a], [b]) => Number(b === "query") - Number(a === "query"))
      .map(([key, value]) =>
        key === "query" && typeof value === "string" ? value : `${key}=${JSON.stringify(value)}`
      )
      .join(" ");
  }
  const text = (name: string) => typeof input[name] === "string" ? input[name] : undefined;
  const search = text("pattern") && [text("pattern"), text("path")].filter(Boolean).join(" in ");
  return text("command") ?? text("file_path") ?? text("skill") ?? search ?? JSON.stringify(input);
}

/** Cut before the scan to bound its work, and again after it so that no secret is left half. */
function scrubbed(probe: ProbeContext, text: string, max: number): string {
  return shorten(probe.redact(shorten(text, max + 4000)), max);
}

function audit({ system, settings, host, path }: ProbeContext, line: object): void {
  const file = path("audit", `${utcDay(host.now())}.jsonl`);
  const replayed = settings.runtime === "replay" || undefined;
  appendJsonLines(system, file, [{ schemaVersion: 1, ...line, replayed }], PRIVATE);
}

/** The two calls by which a runtime has its tools guarded, shown live and audited. */
export function stepRecorder(
  probe: ProbeContext,
  run: Run,
  offered: Offered,
  announce: (step: Step) => void,
): Pick<Turn, "toolRequested" | "toolFinished"> {
  return {
    toolRequested(call) {
      const denial = guardTool(probe, call, offered);
      const detail = scrubbed(probe, describeCall(call), 1000);
      const refusal = denial &&
        { denied: true, guard: denial.guard, reason: oneLine(probe.redact(denial.reason), 300) };
      const [name, ts] = [clip(call.name, 80), probe.now()];
      // Before the tool runs: a call that cannot be audited does not happen.
      audit(probe, { ts, session: run.session_key, tool: name, detail, error: Boolean(denial), ...refusal });
      const step: Step = { type: "tool_use", id: call.id, name, detail, ts };
      if (refusal) Object.assign(step, refusal, { error: true });
      if (run.events.push(step) > KEPT_STEPS) {
        const { dropped_before = 0 } = run.events.shift()!;
        run.events[0]!.dropped_before = dropped_before + 1;
      }
      announce(step);
      return denial;
    },
    toolFinished(id, { failed, output }) {
      const step = run.events.findLast((step) => step.id === id);
      if (!step || step.denied) return;
      step.ms = Math.round((probe.now() - step.ts) * 1000);
      if (failed) step.error = true;
      if (output) step.output = scrubbed(probe, output, 600);
      announce({ ...step, type: "tool_done" });
    },
  };
}

/** The newest audit lines, newest first. */
export function auditTrail({ system, path }: ProbeContext, limit: number): object[] {
  const lines: object[] = [];
  const days = system.list(path("audit")).filter(({ name }) => name.endsWith(".jsonl"));
  for (const { name } of days.reverse()) {
    if (lines.length >= limit) break;
    const day = readJsonLines(system, path("audit", name), (line) => isObject(line) ? line : undefined);
    lines.push(...day.values.slice(lines.length - limit).reverse());
  }
  return lines;
}
