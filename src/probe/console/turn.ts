// One turn of a run: what was asked, the steps, and the report or why there is none.
import type { Alert, Distilled, Step, TurnRecord } from "../runs/records.ts";
import { path, send } from "./api.ts";
import { proposalCard } from "./approvals.ts";
import { button } from "./controls.ts";
import { type Child, h } from "./dom.ts";
import { markdown } from "./markdown.ts";
import { facts, link, money, plural, when } from "./parts.ts";
import type { RunDetail } from "./responses.ts";
import { seriesChart } from "./series.ts";

const isQuestion = (kind: TurnRecord["kind"]) => kind === "follow-up" || kind === "task";

function parseObject(text: string): Record<string, unknown> | undefined {
  try {
    return text.startsWith("{") ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

function renderSteps(id: string, events: Step[], open = false): Child {
  const calls = events.filter(({ type }) => type === "tool_use");
  const refused = calls.filter(({ denied }) => denied).length;
  const dropped = events[0]?.dropped_before ?? 0;
  const item = ({ name, detail, denied, reason, error, output, ms }: Step) =>
    h(
      `li.${denied || error ? "bad" : ms === undefined ? "busy" : "good"}`,
      h(
        "div.spread",
        h("code", name === "Bash" ? detail : `${name} ${detail}`),
        ms !== undefined && ms >= 100 && h("small", `${(ms / 1000).toFixed(1)} s`),
      ),
      denied && h("p.refusal", `Refused: ${reason}`),
      output && h("pre.output", output),
    );
  return calls.length > 0 &&
    h(
      "details",
      { id, open },
      h("summary", plural(dropped + calls.length, "step"), refused > 0 && `, ${refused} refused`),
      dropped > 0 && facts(`Only the last ${calls.length} are kept here. The audit log has every one.`),
      h("ol.steps", calls.map(item)),
    );
}

function renderBrief({ message, run_id }: TurnRecord): Child {
  return message && h(
    "details",
    { id: `brief-${run_id}` },
    h("summary", "The alert, as briefed"),
    h("pre", message),
  );
}

/** One field a line. Fields that were cut short, or were no object, are shown as they are stored. */
function listFields(fields: string): string {
  const lines = Object.entries(parseObject(fields) ?? {})
    .map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`);
  return lines.join("\n") || fields;
}

/** Shown whole wherever there is no report, since it is then all that a person has to go on. */
function renderAlert({ body, fields }: Alert): Child {
  return [body && h("p.verbatim", body), fields && h("pre", listFields(fields))];
}

function retryButton(run: RunDetail, turn: TurnRecord, label: string): Child {
  const retry = () => send("POST", path`v1/runs/${run.session_key}/investigate`);
  return turn === run.turns.at(-1) && run.status !== "running" &&
    h("div.buttons", button(label, retry, { tone: "primary" }));
}

function renderRefusal(run: RunDetail, turn: TurnRecord): Child {
  return [
    h(
      "p.refusal",
      "Not investigated when it came: the ",
      h("a", { href: link("budget") }, "budget"),
      " was spent.",
    ),
    turn.alert ? renderAlert(turn.alert) : h("p.facts", "Only the alert's title was kept."),
    retryButton(run, turn, "Investigate anyway"),
  ];
}

function renderFailure(run: RunDetail, turn: TurnRecord): Child {
  const { summary, next_checks } = parseObject(turn.text) ?? {};
  return [
    h("p.refusal", String(summary ?? turn.error)),
    Array.isArray(next_checks) && next_checks.map((check) => h("p.facts", String(check))),
    turn.alert && renderAlert(turn.alert),
    retryButton(run, turn, "Try again"),
  ];
}

/** An operator's own system prompt may ask for reports in JSON. */
function renderReport(text: string, hasFix: boolean): Child {
  if (parseObject(text.trim())) return h("pre", text);
  return markdown(text, { breaks: true, hide: hasFix ? "remediation" : undefined });
}

function renderRunbookUpdate({ installed, updated, skipped }: Distilled = {}): Child {
  const name = installed ?? updated;
  if (!name) return skipped && `No runbook: ${skipped}`;
  const label = `Runbook ${installed ? "written" : "updated"}: `;
  return h("span", label, h("a", { href: link("runbooks", name) }, name));
}

export function turnCards(run: RunDetail, turn: TurnRecord): Child {
  const proposal = run.proposals.find(({ id }) => id === turn.proposal);
  if (turn.failure === "budget") return h("section.card", renderRefusal(run, turn));
  return [
    isQuestion(turn.kind) && h("blockquote.question", h("small", turn.asked_by), turn.message),
    h(
      "section.card.report",
      turn.error ? renderFailure(run, turn) : renderReport(turn.text, proposal !== undefined),
      turn.proposal_refused &&
        h("p.notice", `The proposed fix cannot be approved: ${turn.proposal_refused}.`),
      turn.input_changes.length > 0 &&
        h("p.notice", `Instructions changed during this turn: ${turn.input_changes.join(", ")}`),
      seriesChart(turn.series),
      renderSteps(`steps-${turn.run_id}`, turn.events),
      !isQuestion(turn.kind) && renderBrief(turn),
      facts(
        when(turn.finished_at),
        turn.duration_ms !== null && `${Math.round(turn.duration_ms / 1000)} s`,
        money(turn.cost_usd),
        turn.kind !== "follow-up" && renderRunbookUpdate(turn.distilled),
      ),
    ),
    proposal && proposalCard(proposal),
  ];
}

export function liveCard(run: RunDetail): Child {
  return [
    isQuestion(run.current_kind) && h("blockquote.question", run.current_message),
    h(
      "section.card",
      h(
        "div.spread",
        h("h2", run.started_at ? "Investigating…" : "Waiting for a free slot…"),
        button("Stop", () => send("POST", path`sessions/${run.session_key}/stop`)),
      ),
      run.current_alert && renderAlert(run.current_alert),
      renderSteps(`live-${run.run_id}`, run.events, true),
    ),
  ];
}
