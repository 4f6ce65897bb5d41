// A rehearsal: a script stands in for the model. No tool runs, but every step meets the real guard.
import { join } from "pathe";
import * as z from "zod";
import { readConfig } from "../../store/config.ts";
import { sha256 } from "../../store/digest.ts";
import { Refusal } from "../../refusal.ts";
import { pause } from "../../store/timers.ts";
import type { ProbeContext } from "../context.ts";
import general from "./rehearsals/general.json" with { type: "json" };
import disk from "./rehearsals/disk.json" with { type: "json" };
import type { Runtime, Turn } from "../runtime.ts";

const lines = z.union([z.string(), z.array(z.string())]);
const steps = z.array(z.looseObject({
  tool: z.string(),
  input: z.record(z.string(), z.unknown()).default({}),
  ms: z.number().optional(),
  output: z.string().optional(),
}));

export const scriptSchema = z.looseObject({
  name: z.string(),
  match: z.array(z.string()).default([]),
  default: z.boolean().default(false),
  steps,
  report: lines,
  follow_up: lines.default("This is a rehearsal, and its script has no more to say."),
  /** Played instead, after loading the runbook, when the alert has one. */
  with_runbook: z.looseObject({ steps, report: lines }).optional(),
  /** What each turn pretends to cost, for rehearsing the budget. */
  cost_usd: z.number().min(0).default(0),
});
type Script = z.infer<typeof scriptSchema>;

function readScripts({ system, settings: { replayDir } }: ProbeContext): Script[] {
  if (!replayDir) return [disk, general].map((script) => scriptSchema.parse(script));
  const scripts = system.list(replayDir).filter(({ name }) => /^[^.].*\.json$/i.test(name))
    .flatMap(({ name }) => readConfig(system, join(replayDir, name), { schema: scriptSchema }) ?? []);
  const defaults = scripts.filter((script) => script.default).length;
  if (defaults === 1) return scripts;
  throw new Refusal(
    "invalid-replay-scripts",
    `${replayDir} has ${defaults} default scripts`,
    'Give exactly one of its .json files `"default": true`.',
  );
}

function pickScene(scripts: readonly Script[], { title, prompt, resume, runbook }: Turn) {
  // A sender may write the whole brief itself, and send it as a task.
  const subject = (/^Title:(.*)/m.exec(prompt)?.[1] ?? title).toLowerCase();
  const script = scripts.find(({ match }) => match.some((word) => subject.includes(word.toLowerCase()))) ??
    scripts.find((script) => script.default)!;
  if (resume) return { ...script, steps: [], report: script.follow_up };
  if (!runbook || !script.with_runbook) return script;
  const load: Script["steps"][number] = { tool: "Skill", input: { skill: runbook } };
  return { ...script, steps: [load, ...script.with_runbook.steps], report: script.with_runbook.report };
}

export function replayRuntime(probe: ProbeContext): Runtime {
  const scripts = readScripts(probe);
  return async (turn) => {
    const { steps, report, cost_usd } = pickScene(scripts, turn);
    const result = { costUsd: cost_usd, messageCount: steps.length + 1, model: "replay" };
    turn.sessionStarted(`replay-${sha256(turn.sessionKey).slice(0, 16)}`);
    for (const [at, { tool, input, ms, output }] of steps.entries()) {
      const id = `replay-${at + 1}`;
      const denied = turn.toolRequested({ id, name: tool, input });
      await pause(ms ?? probe.settings.replayStepMs, turn.signal);
      if (turn.signal.aborted) return { ...result, text: "", error: "interrupted" };
      if (!denied) turn.toolFinished(id, { failed: false, output });
    }
    return { ...result, text: [report].flat().join("\n") };
  };
}
