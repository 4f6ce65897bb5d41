import { get, path, send } from "./api.ts";
import { button, Pager } from "./controls.ts";
import { type Child, h } from "./dom.ts";
import { badge, empty, facts, link, notices, when } from "./parts.ts";
import type { ListedProposal, Overview, Proposals } from "./responses.ts";

const TONES: Record<string, string> = {
  proposed: "warn",
  running: "busy",
  executed: "good",
  failed: "bad",
  high: "bad",
  medium: "warn",
};

function renderStep({ action, command, risk, target, rollback }: ListedProposal["steps"][number]): Child {
  return h(
    "li",
    h("p", action, " ", badge(`${risk} risk`, TONES[risk])),
    h("pre.command", command),
    (target || rollback) && facts(target && `Target: ${target}`, rollback && `Rollback: ${rollback}`),
  );
}

/** Undo is not where Reject was, or a double tap would undo itself. */
function renderChoices({ id, title, steps, denial, reopenable }: ListedProposal): Child {
  const decide = (verb: string) => () =>
    send("POST", path`v1/remediations/${id}/${verb}`, { note: "from the console" });
  // Fixes for several hosts often have the same command.
  const commands = steps.map(({ command }) => command).join("\n");
  const ask = `Run this now${title ? ` for “${title}”` : ""}?\n\n${commands}`;
  return [
    denial && h("p.notice", denial),
    h(
      "div.choices",
      reopenable
        ? button("Undo", decide("reopen"))
        : button("Approve and run", decide("approve"), { tone: "primary", ask, disabled: Boolean(denial) }),
      button(reopenable ? "Rejected" : "Reject", decide("reject"), { disabled: reopenable }),
    ),
  ];
}

/** `exit` is null from a step's start until its end is known. */
function exitBadge(exit: number | null | undefined, isRunning: boolean): Child {
  if (exit === undefined) return badge("not run");
  if (exit !== null) return badge(`exit ${exit}`, exit === 0 ? "good" : "bad");
  return isRunning ? badge("running", "busy") : badge("outcome unknown", "bad");
}

const OUTCOMES: Record<string, string> = { running: "Running…", executed: "It ran without an error" };

function renderOutcome(proposal: ListedProposal, open: boolean): Child {
  const { status, steps, results, error, approved_by, approved_at } = proposal;
  const result = ({ command }: { command: string }, at: number) => {
    const { exit, output } = results[at] ?? {};
    const state = exitBadge(exit, status === "running");
    return [h("div.spread", h("code", command), state), output && h("pre.output", output)];
  };
  return h(
    "details.outcome",
    { open },
    h(`summary.${TONES[status]}`, OUTCOMES[status] ?? "It failed"),
    error && h("p.refusal", error),
    steps.map(result),
    facts(approved_by && `approved by ${approved_by}`, approved_at && when(approved_at)),
  );
}

/** A decision takes the place of the buttons. So with `folded` output, a card never changes its height. */
export function proposalCard(
  proposal: ListedProposal,
  heading: Child = "Proposed fix",
  folded = false,
): Child {
  const { status, steps, created_at, reopenable } = proposal;
  return h(
    `section.card.proposal.${status}`,
    { id: `proposal-${proposal.id}` },
    h("div.spread", h("h2", heading), badge(status === "proposed" ? "waiting" : status, TONES[status])),
    facts(when(created_at)),
    h("ol", steps.map(renderStep)),
    status === "proposed" || reopenable
      ? renderChoices(proposal)
      : status === "rejected" || status === "expired"
      ? h("p.facts.outcome", "Ask a follow-up for a new fix.")
      : renderOutcome(proposal, !folded),
  );
}

/** What has waited since this page was opened. A decided card keeps its place, and a new one goes last. */
const pinned = new Set<string>();
const pager = new Pager(30, "earlier-fixes");

addEventListener("hashchange", () => {
  pinned.clear();
  pager.offset = 0;
});

export async function approvalsView({ config }: Overview): Promise<Child> {
  const [{ proposals: waiting }, { proposals, total }] = await Promise.all([
    get<Proposals>("v1/remediations?status=proposed&limit=999999"),
    pager.load((page) =>
      get<Proposals>(`v1/remediations?status=running,executed,failed,rejected,expired&${page}`)
    ),
  ]);
  for (const { id } of waiting) pinned.add(id);
  const known = new Map([...waiting, ...proposals].map((proposal) => [proposal.id, proposal]));
  const current = await Promise.all(
    [...pinned].map((id) => known.get(id) ?? get<ListedProposal>(path`v1/remediations/${id}`)),
  );
  const earlier = proposals.filter(({ id }) => !pinned.has(id));
  const card = (proposal: ListedProposal) =>
    proposalCard(
      proposal,
      h("a", { href: link("runs", proposal.session_key) }, proposal.title ?? proposal.session_key),
      pinned.has(proposal.id),
    );
  return h(
    "div.page",
    { id: "approvals" },
    h("h1", "Approvals"),
    notices(config, "approvals"),
    current.length
      ? current.map(card)
      : empty("Nothing is waiting", "A fix that a report proposes appears here."),
    earlier.length > 0 && [h("h2.label", { id: "earlier-fixes" }, "Earlier"), earlier.map(card)],
    pager.buttons(total),
  );
}
