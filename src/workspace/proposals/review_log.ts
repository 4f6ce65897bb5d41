// The records of one review: files beside the proposal, and steps in activity.jsonl.
import { sha256 } from "../../store/digest.ts";
import type { Host } from "../../store/host.ts";
import { writeRecord } from "../../store/records.ts";
import { PRIVATE } from "../../store/system.ts";
import { recordActivity } from "../activity.ts";
import { currentSubject, newId } from "../ids.ts";
import type { Manifest } from "../manifest.ts";
import { referenceTo } from "../reference.ts";
import { findRole } from "../registry.ts";
import type { ProposalStep } from "../schemas.ts";
import type { Proposal } from "./records.ts";
import { proposalFile } from "./store.ts";

export class ReviewLog {
  readonly reviewer: object;

  constructor(
    private readonly host: Host,
    workspace: Manifest,
    private readonly proposal: Proposal,
    private readonly steps: ProposalStep[],
    readonly idempotencyKey: string,
  ) {
    const authority = findRole(host, workspace);
    this.reviewer = { subject: currentSubject(host), authority, trustedPrincipalRef: "./principals/local" };
  }

  get now(): string {
    return this.host.now().toISOString();
  }

  /** Returns the file's reference. */
  write(name: "approval" | "write-intent" | "write-result" | "decision", fields: object): string {
    const path = proposalFile(this.host, this.proposal, `${sha256(this.idempotencyKey)}.${name}.json`);
    writeRecord(this.host.system, path, { ...this.common(), ...fields }, PRIVATE);
    return referenceTo(this.host.roots, path);
  }

  step(recordType: string, fields: object): ProposalStep {
    const last = this.steps.at(-1);
    const priorEventHash = sha256(last ? JSON.stringify(last) : "GENESIS");
    const step = { ...this.common(), recordType, sequence: this.steps.length + 1, priorEventHash, ...fields };
    recordActivity(this.host, this.proposal.workspaceId, recordType, { proposal: step });
    this.steps.push(step);
    return step;
  }

  /** The one write that settles a proposal. */
  transition(toStatus: NonNullable<ProposalStep["toStatus"]>, fields: object): ProposalStep {
    const event = { eventId: newId("event"), fromStatus: "proposed", toStatus, occurredAt: this.now };
    return this.step("proposal-transition", { ...event, ...fields });
  }

  private common() {
    const { id: proposalId, proposalRevision, workspaceId, correlationId } = this.proposal;
    const { idempotencyKey } = this;
    return { schemaVersion: "1.0", proposalId, proposalRevision, workspaceId, correlationId, idempotencyKey };
  }
}
