// A finished turn becomes a case in its alert's runbook. The service writes it; the agent never does.
import { errorMessage } from "../../refusal.ts";
import { scanText } from "../../security/scan.ts";
import { openEditable } from "../../text/editable.ts";
import { MAX_EDITED_FILE_BYTES } from "../../text/limits.ts";
import type { ProbeContext } from "../context.ts";
import { extractConclusion } from "../runs/conclusion.ts";
import type { Alert, Distilled, Run, TurnRecord } from "../runs/records.ts";
import { caseText, newRunbook, withCase } from "./cases.ts";
import type { RunbookEditor } from "./editor.ts";
import type { RunbookLibrary } from "./library.ts";
import { normalizeTitle, runbookName } from "./name.ts";

const DISTILLING_OFF = "distilling is off: set HOOKPROBE_AUTO_DISTILL_MAX";

/** A runbook that already bears the whole title's name stays in use. */
export function runbookFor(
  library: RunbookLibrary,
  { title, condition }: Pick<Alert, "title" | "condition">,
): string {
  const exact = runbookName(title);
  const general = runbookName(condition ?? normalizeTitle(title));
  return exact !== general && library.find(exact)?.layer === "project" ? exact : general;
}

const toolSteps = (turn: TurnRecord) =>
  turn.events.filter((step) => step.type === "tool_use" && !step.denied);

/** Why this turn must not be written into a runbook. Undefined if it may be. */
export function whyNotDistillable(turn: TurnRecord): string | undefined {
  if (turn.input_changes.length) return "the run changed its own inputs";
  if (turn.error) return "the run failed";
  if (turn.text.trim() === "") return "empty report";
  if (toolSteps(turn).length === 0) return "no tool calls";
}

function buildCase(run: Run, turn: TurnRecord): string {
  return caseText({
    at: turn.finished_at,
    sessionKey: run.session_key,
    runId: turn.run_id,
    question: run.meta.title,
    steps: toolSteps(turn).map(({ name, detail, error }) => ({ name, detail, failed: Boolean(error) })),
    conclusion: extractConclusion(turn.text),
  });
}

/** The runbook that this turn alone would give. */
export function draftRunbook(
  library: RunbookLibrary,
  run: Run,
  turn: TurnRecord,
): { name: string; content: string } {
  const name = run.meta.runbook ?? runbookFor(library, run.meta);
  return { name, content: withCase(newRunbook(name, normalizeTitle(run.meta.title)), buildCase(run, turn)) };
}

function writeCase(probe: ProbeContext, editor: RunbookEditor, run: Run, turn: TurnRecord): Distilled {
  const { library } = editor;
  const entry = buildCase(run, turn);
  // The title as it came too: escaping text can hide what the scanner looks for.
  const finding = scanText(`${run.meta.title}\n${extractConclusion(turn.text)}\n${entry}`)[0];
  if (finding) return { skipped: `the text did not pass the scan (${finding.category}: ${finding.rule})` };

  const { name, content } = draftRunbook(library, run, turn);
  const { session_key, engine_session_id, model, origin } = run;
  const revision = {
    by: "auto-distill",
    at: probe.now(),
    session_key,
    run_id: turn.run_id,
    engine_session_id,
    model,
    origin,
  };
  const place = library.find(name);
  if (place?.layer === "user") return { skipped: `a runbook would shadow the user skill ${name}` };
  if (place) {
    const file = openEditable(probe.system.readBytes(place.manifest, MAX_EDITED_FILE_BYTES));
    // After a crash the case may be there already.
    if (!file.text.includes(` run ${turn.run_id}`)) {
      editor.write(name, file.toBytes(withCase(file.text, entry)), revision, false);
    }
    return { updated: name };
  }
  const cap = probe.settings.autoDistillMax;
  if (library.countInProject() >= cap) {
    return { skipped: `at the cap of ${cap} runbooks` };
  }
  editor.write(name, content, revision, false);
  return { installed: name };
}

/** Returns the runbook that it wrote or updated, or why it wrote none. Needs the lock. */
export function distill(probe: ProbeContext, editor: RunbookEditor, run: Run, turn: TurnRecord): Distilled {
  if (probe.settings.autoDistillMax === 0) return { skipped: DISTILLING_OFF };
  // Five questions about one incident must not push out five incidents.
  const skipped = whyNotDistillable(turn) ??
    (turn.kind === "follow-up" ? "a follow-up is not a new case" : undefined);
  if (skipped) return { skipped };
  try {
    return writeCase(probe, editor, run, turn);
  } catch (error) {
    return { skipped: `write failed: ${errorMessage(error)}` };
  }
}
