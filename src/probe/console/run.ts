// One run's page: its reports, its fixes and the follow-up.
import type { Distilled, Step, TurnRecord } from "../runs/records.ts";
import type { ShownStatus } from "../runs/shown_status.ts";
import { path, send } from "./api.ts";
import { proposalCard } from "./approvals.ts";
import { button, composer } from "./controls.ts";
import { badge, type Child, clock, facts, h, link, money, plural, when } from "./dom.ts";
import { markdown } from "./markdown.ts";
import type { RunDetail } from "./responses.ts";
import { seriesChart } from "./series.ts";

const TONES: Partial<Record<ShownStatus, string>> = {
  "running": "busy",
  "fix running": "busy",
  "approve?": "warn",
  "reported": "good",
  "fix ran": "good",
};

export const statusBadge = (status: ShownStatus) => badge(status, TONES[status] ?? "bad");
export const level = (name: string) => name && h(`b.level${name === "critical" ? ".critical" : ""}`, name);

const isQuestion = (kind: TurnRecord["kind"]) => kind === "follow-up" || kind === "task";

function steps(id: string, events: Step[], open = false): Child {
  const calls = events.filter(({ type }) => type === "tool_use");
  const refused = calls.filter(({ denied }) => denied).length;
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
      h("summary", plural(calls.length, "step"), refused > 0 && `, ${refused} refused`),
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
  if (!fields.startsWith("{")) return fields;
  try {
    return Object.entries(JSON.parse(fields))
      .map(([name, value]) => `${name}: ${typeof value === "string" ? value : JSON.stringify(value)}`).join(
        "\n",
      );
  } catch {
    return fields;
  }
}

/** Nobody has looked into a refused alert, so it is shown whole. */
function renderRefusal(run: RunDetail, turn: TurnRecord): Child {
  const { alert } = turn;
  const investigate = () => send("POST", path`v1/runs/${run.session_key}/investigate`);
  return [
    h(
      "p.refusal",
      "Not investigated when it came: the ",
      h("a", { href: link("budget") }, "budget"),
      " was spent.",
    ),
    alert
      ? [alert.body && h("p.verbatim", alert.body), alert.fields && h("pre", listFields(alert.fields))]
      : h("p.facts", "Only the alert's title was kept."),
    turn === run.turns.at(-1) && run.status !== "running" &&
    h("div.buttons", button("Investigate anyway", investigate, { tone: "primary" })),
  ];
}

function failure({ text, error }: TurnRecord): Child {
  const { summary = error, next_checks = [] }: { summary?: string | null; next_checks?: string[] } =
    text.startsWith("{") ? JSON.parse(text) : {};
  return h("div.prose", h("p.refusal", summary), next_checks.map((check) => h("p", check)));
}

function renderRunbookUpdate({ installed, updated, skipped }: Distilled = {}): Child {
  const name = installed ?? updated;
  if (name) {
    return h(
      "span",
      `Runbook ${installed ? "written" : "updated"}: `,
      h("a", { href: link("runbooks", name) }, name),
    );
  }
  return skipped && `No runbook: ${skipped}`;
}

function turnCards(run: RunDetail, turn: TurnRecord): Child {
  const proposal = run.proposals.find(({ id }) => id === turn.proposal);
  if (turn.failure === "budget") return h("section.card", renderRefusal(run, turn));
  return [
    isQuestion(turn.kind) && h("blockquote.question", h("small", turn.asked_by), turn.message),
    h(
      "section.card.report",
      turn.error ? failure(turn) : markdown(turn.text, proposal && "remediation"),
      turn.proposal_refused &&
        h("p.notice", `The proposed fix cannot be approved: ${turn.proposal_refused}.`),
      turn.input_changes.length > 0 &&
        h("p.notice", `Instructions changed during this turn: ${turn.input_changes.join(", ")}`),
      seriesChart(turn.series),
      steps(`steps-${turn.run_id}`, turn.events),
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

/**
 * Open at first are the alert's first and latest report, the last two turns, and each turn whose fix needs a
 * look. A turn that is open stays so: `swap` leaves that to the reader.
 */
function renderTurns(run: RunDetail): Child {
  const reports = run.turns.filter(({ kind, error }) => !error && kind !== "follow-up");
  const main = [reports[0], reports.at(-1), ...run.turns.slice(-2)];
  const openFixes = run.proposals.filter(({ status }) => ["proposed", "running", "failed"].includes(status));
  return run.turns.map((turn, at) => {
    const id = `turn-${at}`;
    if (at === 0) return h("div.stack", { id }, turnCards(run, turn));
    const name = turn.kind === "refire"
      ? "Fired again"
      : turn.kind === "alert"
      ? "Investigated anyway"
      : "Follow-up";
    return h(
      "details.stack",
      { id, open: main.includes(turn) || openFixes.some((fix) => fix.id === turn.proposal) },
      h("summary", [name, turn.alert?.level, clock(turn.finished_at)].filter(Boolean).join(" · ")),
      turnCards(run, turn),
    );
  });
}

function liveCard(run: RunDetail): Child {
  return [
    isQuestion(run.current_kind) && h("blockquote.question", run.current_message),
    h(
      "section.card",
      h(
        "div.spread",
        h("h2", run.started_at ? "Investigating…" : "Waiting for a free slot…"),
        button("Stop", () => send("POST", path`sessions/${run.session_key}/stop`)),
      ),
      steps(`live-${run.run_id}`, run.events, true),
    ),
  ];
}

/** The field stays while a turn runs, since an alert may fire again in the middle of a sentence. */
function renderFollowUp({ session_key: key, ruling, engine_session_id, status, turns }: RunDetail): Child {
  const isIdle = status !== "running";
  const ask = (message: string) => send("POST", path`sessions/${key}/continue`, { message });
  const rule = (label: string, value: string) =>
    button(label, () => send("POST", path`v1/runs/${key}/ruling`, { ruling: value }), {
      "aria-pressed": String(ruling === value),
      disabled: !isIdle,
    });
  return [
    engine_session_id && composer(`follow-up-${key}`, "Ask a follow-up", "Ask", isIdle ? ask : undefined),
    turns.some(({ failure }) => failure !== "budget") &&
    h("div.buttons", { id: "rulings" }, rule("Found the cause", "useful"), rule("Missed it", "useless")),
  ];
}

/** `state` is `sent`, `failed: why` or `refused: why`. */
function deliveryNotice(name: string, state = ""): Child {
  const isRetried = state.startsWith("failed");
  return (isRetried || state.startsWith("refused")) &&
    h("p.notice", `${name} ${state}.`, isRetried && " It is tried again.");
}

export function runPage(run: RunDetail): Child {
  const { meta, return_status, slack_status } = run;
  return [
    h("div.spread", h("h1", meta.title || run.session_key), statusBadge(run.shown_status)),
    facts(
      level(meta.level),
      meta.source,
      when(run.created_at),
      run.refired_at && ["fired again ", when(run.refired_at)],
      run.model,
      return_status === "sent" && "report delivered",
      slack_status === "sent" && "posted to Slack",
    ),
    deliveryNotice("Delivery", return_status),
    deliveryNotice("Posting to Slack", slack_status),
    renderTurns(run),
    run.status === "running" && liveCard(run),
    renderFollowUp(run),
  ];
}
