// One run's page: its reports, its fixes and the follow-up.
import type { TurnRecord } from "../runs/records.ts";
import { isUndelivered, type ShownStatus } from "../runs/shown_status.ts";
import { path, send } from "./api.ts";
import { button, composer } from "./controls.ts";
import { type Child, h } from "./dom.ts";
import { readDraft } from "./drafts.ts";
import { badge, clock, facts, level, when } from "./parts.ts";
import type { RunDetail } from "./responses.ts";
import { liveCard, turnCards } from "./turn.ts";

const TONES: Partial<Record<ShownStatus, string>> = {
  "running": "busy",
  "fix running": "busy",
  "approve?": "warn",
  "fired after fix": "warn",
  "reported": "good",
  "fix ran": "good",
};

export const statusBadge = (status: ShownStatus) => badge(status, TONES[status] ?? "bad");

const followUpId = (key: string) => `follow-up-${key}`;
export const hasFollowUpDraft = (key: string) => readDraft(followUpId(key)) !== undefined;

function nameTurn({ kind }: TurnRecord, previous: TurnRecord): string {
  if (previous.failure === "budget") return "Investigated anyway";
  if (kind === "refire") return "Fired again";
  return kind === "alert" || kind === "task" ? "Tried again" : "Follow-up";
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
    const name = nameTurn(turn, run.turns[at - 1]!);
    return h(
      "details.stack",
      { id, open: main.includes(turn) || openFixes.some((fix) => fix.id === turn.proposal) },
      h(
        "summary",
        [name, turn.alert?.level, clock(turn.finished_at)].filter(Boolean).join(" · "),
        turn.kind === "follow-up" && h("span.folded-only", ` · ${turn.message}`),
      ),
      turnCards(run, turn),
    );
  });
}

/** The field stays while a turn runs, since an alert may fire again in the middle of a sentence. */
function renderFollowUp({ session_key: key, ruling, engine_session_id, status, turns }: RunDetail): Child {
  const isIdle = status !== "running";
  const ask = (message: string, requestId: string) =>
    send("POST", path`sessions/${key}/continue`, { message, requestId });
  const rule = (label: string, value: string) =>
    button(label, () => send("POST", path`v1/runs/${key}/ruling`, { ruling: value }), {
      "aria-pressed": String(ruling === value),
      disabled: !isIdle,
    });
  return [
    engine_session_id && composer(followUpId(key), "Ask a follow-up", "Ask", isIdle ? ask : undefined),
    engine_session_id && !isIdle && facts("A follow-up can be sent once this turn has ended."),
    turns.some(({ error }) => !error) &&
    h("div.buttons", { id: "rulings" }, rule("Found the cause", "useful"), rule("Missed it", "useless")),
  ];
}

function deliveryNotice(name: string, state = ""): Child {
  return isUndelivered(state) &&
    h("p.notice", `${name} ${state}.`, state.startsWith("failed") && " It is tried again.");
}

/** A link to a run opens at its first report, which on a phone may be screens away from what matters now. */
function renderJumps({ turns, proposals }: RunDetail): Child {
  const jump = (label: string, id: string) =>
    button(`${label} ↓`, () => {
      const target = document.getElementById(id);
      target?.closest("details")?.setAttribute("open", "");
      target?.scrollIntoView();
    });
  const waiting = proposals.findLast(({ status }) => status === "proposed");
  return turns.length > 1 && h(
    "div.buttons",
    { id: "jumps" },
    jump("Latest", `turn-${turns.length - 1}`),
    waiting && jump("Waiting fix", `proposal-${waiting.id}`),
  );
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
    renderJumps(run),
    renderTurns(run),
    run.status === "running" && liveCard(run),
    renderFollowUp(run),
  ];
}
