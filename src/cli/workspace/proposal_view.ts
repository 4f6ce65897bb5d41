// How a proposal looks in `keryx inbox` and in the shell's `/review`.
import { bold, dim, escapeForeign, wrapForeign, yellow } from "../../terminal/output.ts";
import type { Inspection } from "../../workspace/proposals/confirm.ts";
import type { Review } from "../../workspace/proposals/review.ts";

/** All that an acceptance covers. `acknowledgeKey` is the key that accepts in spite of findings. */
export function proposalText(
  { proposal, note, text, gate, findings }: Inspection,
  workspace: string,
  width: number,
  acknowledgeKey: string,
): string {
  const paragraph = (words: string) => wrapForeign(words, width, "  ");
  const found = findings.map(({ category, rule, evidenceRef }) =>
    paragraph(`- ${category} (${rule}) in ${evidenceRef}`)
  );
  return [
    `${bold(escapeForeign(proposal.id))}\n${dim(paragraph(`${proposal.kind} for ${workspace}`))}`,
    ...[note, text].filter(Boolean).map(paragraph),
    dim(`Evidence:\n${proposal.evidence.map(({ uri }) => `  ${escapeForeign(uri)}`).join("\n")}`),
    ...gate === "pass"
      ? []
      : [[yellow(`Security findings. Read the evidence before [${acknowledgeKey}]:`), ...found].join("\n")],
  ].join("\n\n");
}

export function describeAcceptance({ event, dedupHint }: Review): string {
  return [
    `Accepted as ${event.acceptance?.targetWrite.targetRef}`,
    ...dedupHint?.duplicates.map(({ path }) => `It may repeat ${path}`) ?? [],
    ...dedupHint?.conflicts.map(({ path }) => `It may conflict with ${path}`) ?? [],
  ].join("\n");
}
