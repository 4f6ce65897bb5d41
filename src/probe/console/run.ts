// One run's page: its reports, its fixes and the follow-up.
import type { Distilled, Step, TurnRecord } from "../runs/records.ts";
import { path, send } from "./api.ts";
import { proposalCard } from "./approvals.ts";
import { button, composer } from "./controls.ts";
import { ago, badge, type Child, facts, h, link, money, plural } from "./dom.ts";
import { markdown } from "./markdown.ts";
import type { ListedProposal, ListedRun, RunDetail } from "./responses.ts";

const FAILURES: Record<string, string> = {
  stopped: "stopped",
  timeout: "timed out",
  budget: "over budget",
  orphaned: "interrupted",
};

export function status({ status, failure }: Pick<ListedRun, "status" | "failure">): Child {
  if (status === "running") return badge("running", "busy");
  return status === "completed"
    ? badge("reported", "good")
    : badge(FAILURES[failure ?? ""] ?? "failed", "bad");
}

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

function renderQuestion({ kind, message, asked_by, run_id }: TurnRecord): Child {
  if (!message) return undefined;
  if (kind === "follow-up" || kind === "task") return h("blockquote", h("small", asked_by), message);
  return h(
    "details",
    { id: `brief-${run_id}` },
    h("summary", kind === "refire" ? "The alert fired again" : "The alert, as briefed"),
    h("pre", message),
  );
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

function turnCards(turn: TurnRecord, proposals: ListedProposal[]): Child {
  const proposal = proposals.find(({ id }) => id === turn.proposal);
  const askedByPerson = turn.kind === "follow-up" || turn.kind === "task";
  return [
    askedByPerson ? renderQuestion(turn) : turn.kind === "refire" && h("h2.label", "Fired again"),
    h(
      "section.card.report",
      turn.error ? failure(turn) : markdown(turn.text, proposal && "remediation"),
      turn.proposal_refused &&
        h("p.notice", `The proposed fix cannot be approved: ${turn.proposal_refused}.`),
      turn.input_changes.length > 0 &&
        h("p.notice", `Instructions changed during this turn: ${turn.input_changes.join(", ")}`),
      steps(`steps-${turn.run_id}`, turn.events),
      !askedByPerson && renderQuestion(turn),
      facts(
        ago(turn.finished_at),
        turn.duration_ms !== null && `${Math.round(turn.duration_ms / 1000)} s`,
        money(turn.cost_usd),
        turn.kind !== "follow-up" && renderRunbookUpdate(turn.distilled),
      ),
    ),
    proposal && proposalCard(proposal),
  ];
}

function liveCard(run: RunDetail): Child {
  return h(
    "section.card",
    h(
      "div.spread",
      h("h2", run.started_at ? "Investigating…" : "Waiting for a free slot…"),
      button("Stop", () => send("POST", path`sessions/${run.session_key}/stop`)),
    ),
    steps(`live-${run.run_id}`, run.events, true),
  );
}

function renderFollowUp({ session_key: key, ruling, engine_session_id }: RunDetail): Child {
  const rule = (label: string, value: string) =>
    button(label, () => send("POST", path`v1/runs/${key}/ruling`, { ruling: value }), {
      "aria-pressed": String(ruling === value),
    });
  return [
    engine_session_id &&
    composer(
      `follow-up-${key}`,
      "Ask a follow-up",
      "Ask",
      (message) => send("POST", path`sessions/${key}/continue`, { message }),
    ),
    h("div.buttons", rule("Found the cause", "useful"), rule("Missed it", "useless")),
  ];
}

export function runPage(run: RunDetail): Child {
  const { meta, return_status } = run;
  const turns = run.turns.map((turn) => turnCards(turn, run.proposals));
  const earlier = turns.slice(0, -2);
  return [
    h(
      "div.spread",
      h("h1", meta.title || run.session_key),
      status({ ...run, failure: run.turns.at(-1)?.failure }),
    ),
    facts(
      meta.level,
      meta.source,
      ago(run.created_at),
      run.model,
      return_status === "sent" && "report delivered",
    ),
    return_status.startsWith("failed") && h("p.notice", `Delivery ${return_status}. It is tried again.`),
    earlier.length > 0 &&
    h("details.earlier", { id: "earlier" }, h("summary", plural(earlier.length, "earlier turn")), earlier),
    turns.slice(earlier.length),
    run.status === "running" ? liveCard(run) : renderFollowUp(run),
  ];
}
