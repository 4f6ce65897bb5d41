// What waits for a decision: workspace proposals and lesson candidates, in one shape.
import type { Lesson } from "../../knowledge/lesson.ts";
import { waitingCandidates } from "../../learn/candidates/waiting.ts";
import { acceptLesson, rejectLesson } from "../../learn/decisions/decide.ts";
import type { Host } from "../../store/host.ts";
import { Refusal } from "../../refusal.ts";
import { count } from "../../text/strings.ts";
import type { Inspection } from "../../workspace/proposals/confirm.ts";
import type { ListedProposal } from "../../workspace/proposals/list.ts";
import type { Review } from "../../workspace/proposals/review.ts";
import { lessonCard } from "../learn/lesson_view.ts";
import { bold, dim, yellow } from "../../terminal/output.ts";
import { type Workspaces, workspaces } from "../workspace/services.ts";
import { inert, wrapped } from "../../terminal/flow.ts";

const EVIDENCE_SHOWN = 4;

export interface Detail {
  /** All that an acceptance covers. */
  text: string;
  /** Accepts the very words in `text`. Both decisions return what to tell the person. */
  accept(acknowledgeSecurity: boolean): Promise<string>;
}

export interface Item {
  kind: string;
  summary: string;
  flagged: boolean;
  /** Refuses what can no longer be accepted. */
  open(width: number): Promise<Detail>;
  decline(): Promise<string>;
}

function proposalText(
  { proposal, note, text, gate, findings }: Inspection,
  workspace: string,
  width: number,
): string {
  const paragraph = (words: string) => wrapped(words, width, "  ");
  const found = findings.map(({ category, rule, evidenceRef }) =>
    paragraph(`- ${category} (${rule}) in ${evidenceRef}`)
  );
  return [
    `${bold(inert(proposal.id))}\n${dim(paragraph(`${proposal.kind} for ${workspace}`))}`,
    ...[note, text].filter(Boolean).map(paragraph),
    dim(`Evidence:\n${proposal.evidence.map(({ uri }) => `  ${inert(uri)}`).join("\n")}`),
    ...gate === "pass"
      ? []
      : [[yellow("Security findings. Read the evidence before [s]:"), ...found].join("\n")],
  ].join("\n\n");
}

function acceptanceOf({ event, dedupHint }: Review): string {
  const target = event.acceptance?.targetWrite.targetRef;
  if (!target) throw new Refusal("stale", `Nothing was written: ${event.reason}`, "Propose it again.");
  return [
    `Accepted as ${target}`,
    ...dedupHint?.duplicates.map(({ path }) => `It may repeat ${path}`) ?? [],
    ...dedupHint?.conflicts.map(({ path }) => `It may conflict with ${path}`) ?? [],
  ].join("\n");
}

function proposalItem(
  services: Workspaces,
  { workspaceId, proposalId, kind, summary, gate }: ListedProposal,
): Item {
  const id = { workspaceId, proposalId };
  return {
    kind,
    summary,
    flagged: gate !== "pass",
    async open(width) {
      const inspection = await services.inspect(id);
      return {
        text: proposalText(inspection, services.show(workspaceId).title, width),
        async accept(acknowledgeSecurity) {
          if (inspection.gate !== "pass" && !acknowledgeSecurity) {
            const hint = "Read the evidence, then use [s] to state that you have.";
            throw new Refusal("security_acknowledgement_required", "It has security findings", hint);
          }
          const { token } = await services.confirm({
            ...id,
            acknowledgeSecurity,
            proposalHash: inspection.proposalHash,
          });
          return acceptanceOf(await services.review({ ...id, decision: "accepted", confirmToken: token }));
        },
      };
    },
    decline: () =>
      services.review({ ...id, decision: "rejected", reason: "Declined in /review" }).then(() => "Declined."),
  };
}

function lessonItem(host: Host, lesson: Lesson): Item {
  async function accept(acknowledgeSecurity: boolean): Promise<string> {
    if (acknowledgeSecurity) {
      throw new Refusal("acknowledgement-unavailable", "A lesson has no findings to acknowledge", "Use [a].");
    }
    await acceptLesson(host, lesson);
    return "Accepted. The next session starts with it.";
  }
  return {
    kind: "lesson",
    summary: `${lesson.trigger}: ${lesson.action}`,
    flagged: false,
    open: () => Promise.resolve({ text: lessonCard(host, lesson, EVIDENCE_SHOWN), accept }),
    decline: () => rejectLesson(host, lesson).then(() => "Declined. It will not be proposed again."),
  };
}

/** Proposals first, newest first. `notes` names what is left out. */
export async function waitingItems(host: Host): Promise<{ items: Item[]; notes: string[] }> {
  const services = workspaces(host);
  const { proposals, skipped } = await services.proposals();
  const { shown, hidden, unreadable } = waitingCandidates(host);
  return {
    items: [
      ...proposals.reverse().map((proposal) => proposalItem(services, proposal)),
      ...shown.map((lesson) => lessonItem(host, lesson)),
    ],
    notes: [
      ...[...skipped, ...unreadable.map(({ refusal }) => refusal)].map(({ message }) =>
        `Left out: ${message}`
      ),
      ...hidden.length ? [`${count(hidden.length, "weak candidate")} in \`keryx learn review --all\`.`] : [],
    ],
  };
}
