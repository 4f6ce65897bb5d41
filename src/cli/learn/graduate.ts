import type { Domain } from "../../knowledge/lesson_text.ts";
import { applyGraduation } from "../../learn/graduation/agent.ts";
import { graduate } from "../../learn/graduation/proposal.ts";
import { displayPath } from "../../store/roots.ts";
import type { Context } from "../command.ts";
import { bold, cyan, dim, green, wrap } from "../../terminal/output.ts";

export async function propose(
  input: { domain: Domain | undefined; json: boolean },
  context: Context,
): Promise<void> {
  const { out } = context;
  const proposals = await graduate(context, input.domain);
  if (input.json) return out.json({ ok: true, proposals });
  if (proposals.length === 0) {
    const needs = "That needs two accepted lessons about one topic, or a workflow lesson at confidence 0.7.";
    return out.line(wrap(`Nothing is ready to graduate. ${needs}`));
  }
  out.line(
    proposals.map(({ proposalId, target, suggestedName, summary, members, nextSteps }) =>
      [
        `${bold(`${target} ${suggestedName}`)}  ${cyan(proposalId)}`,
        wrap(summary, "  "),
        ...members.map((id) => dim(`    ${id}`)),
        "  Next:",
        ...nextSteps.map((step) => `    ${step}`),
      ].join("\n")
    ).join("\n\n"),
  );
}

export async function apply({ proposalId }: { proposalId: string }, context: Context): Promise<void> {
  const path = await applyGraduation(context, proposalId);
  context.out.line(`${context.system.readText(path)}\n${green("Wrote")} ${displayPath(context.roots, path)}`);
  context.out.line("Run `keryx update` to copy it to the clients that have the agents surface.");
}
