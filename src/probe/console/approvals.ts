import { get, path, send } from "./api.ts";
import { button } from "./controls.ts";
import { ago, badge, type Child, empty, facts, h, link, notices } from "./dom.ts";
import type { ListedProposal, Overview, Proposals } from "./responses.ts";

const TONES: Record<string, string> = {
  proposed: "warn",
  running: "busy",
  executed: "good",
  failed: "bad",
  high: "bad",
  medium: "warn",
};

function step(
  { action, command, risk, target, rollback }: ListedProposal["steps"][number],
  result: ListedProposal["results"][number] | undefined,
  running: boolean,
): Child {
  const ended = result?.exit !== null;
  const state = ended ? `exit ${result?.exit}` : running ? "running" : "outcome unknown";
  return h(
    "li",
    h(
      "p",
      action,
      " ",
      badge(`${risk} risk`, TONES[risk]),
      result && badge(state, result.exit === 0 ? "good" : running ? "busy" : "bad"),
    ),
    h("pre.command", command),
    (target || rollback) && facts(target && `Target: ${target}`, rollback && `Rollback: ${rollback}`),
    result?.output && h("pre.output", result.output),
  );
}

function choices({ id, steps, denial }: ListedProposal): Child {
  const decide = (verb: string) => () =>
    send("POST", path`v1/remediations/${id}/${verb}`, { note: "from the console" });
  const ask = `Run this now?\n\n${steps.map(({ command }) => command).join("\n")}`;
  return [
    denial && h("p.notice", denial),
    h(
      "div.buttons",
      button("Approve and run", decide("approve"), { tone: "primary", ask, disabled: Boolean(denial) }),
      button("Reject", decide("reject")),
    ),
  ];
}

export function proposalCard(proposal: ListedProposal, heading: Child = "Proposed fix"): Child {
  const { status, steps, results, approved_by, approved_at, created_at, error } = proposal;
  return h(
    `section.card.proposal.${status}`,
    { id: `proposal-${proposal.id}` },
    h("div.spread", h("h2", heading), badge(status === "proposed" ? "waiting" : status, TONES[status])),
    facts(ago(approved_at ?? created_at), approved_by && `approved by ${approved_by}`, error),
    h("ol", steps.map((planned, at) => step(planned, results[at], status === "running"))),
    status === "proposed" && choices(proposal),
  );
}

export async function approvalsView({ config, waiting }: Overview): Promise<Child> {
  const { proposals } = await get<Proposals>("v1/remediations?limit=30");
  const decided = proposals.filter(({ status }) => status !== "proposed");
  const card = (proposal: ListedProposal) =>
    proposalCard(
      proposal,
      h("a", { href: link("runs", proposal.session_key) }, proposal.title ?? proposal.session_key),
    );
  return h(
    "div.page",
    h("h1", "Approvals"),
    notices(config, "approvals"),
    waiting.length
      ? waiting.map(card)
      : empty("Nothing is waiting", "A fix that a report proposes appears here."),
    decided.length > 0 && [h("h2.label", "Earlier"), decided.map(card)],
  );
}
