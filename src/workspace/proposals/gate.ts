// The security gate. An unreadable gate is not a passing one.
import { scanText } from "../../security/scan.ts";
import { Refusal } from "../../refusal.ts";
import { decodeSnapshot } from "../snapshot.ts";
import type { CheckedEvidence } from "./evidence.ts";
import { type GateFinding, type Proposal, securitySchema } from "./records.ts";
import type { ProposalText } from "./store.ts";

export interface Gate {
  gate: "pass" | "needs-approval";
  findings: GateFinding[];
}

/** A redaction counts too: it shows that the session handled a secret. */
function findingsIn(text: string, evidenceRef: string): GateFinding[] {
  const marks = [...text.matchAll(/\[redacted:(secret|prompt-injection)\]/g)];
  return [
    ...scanText(text).map(({ category, rule }) => ({ category, rule, evidenceRef })),
    ...marks.map(([, category]) => ({ category: category!, rule: "redacted", evidenceRef })),
  ];
}

export function findingsInText({ note, text }: ProposalText): GateFinding[] {
  return [...findingsIn(note, "the note"), ...findingsIn(text, "the text")];
}

export function gateForFindings(all: readonly GateFinding[]): Gate {
  const findings = [...new Map(all.map((f) => [`${f.category} ${f.rule} ${f.evidenceRef}`, f])).values()];
  return { gate: findings.length > 0 ? "needs-approval" : "pass", findings };
}

/** What was recorded, and what a new scan finds. The stricter of the two counts. */
export function currentGate(
  proposal: Proposal,
  words: ProposalText,
  evidence: readonly CheckedEvidence[],
): Gate {
  const unreadable = (cause: string) =>
    new Refusal(
      "security_gate_unreadable",
      `The security gate of ${proposal.id} cannot be read: ${cause}`,
      "Dismiss this proposal, and propose again from its session.",
    );
  const stored = securitySchema.safeParse(proposal.security).data;
  if (!stored) throw unreadable("its `security` field is missing or damaged");
  const scanned = evidence.flatMap(({ uri, snapshot }) => {
    const text = decodeSnapshot(snapshot);
    if (text === undefined) throw unreadable(`its evidence ${uri} is gone or unreadable`);
    return findingsIn(text, uri);
  });
  const now = gateForFindings([...stored.findings, ...scanned, ...findingsInText(words)]);
  return stored.gate === "pass" ? now : { ...now, gate: stored.gate };
}
