import { sha256 } from "../../store/digest.ts";
import { readRecord, writeRecord } from "../../store/records.ts";
import { errorMessage, Refusal } from "../../refusal.ts";
import { PRIVATE } from "../../store/system.ts";
import { within } from "../../store/timers.ts";
import { readAllowlist } from "../allowlist.ts";
import type { Outbox } from "../delivery/outbox.ts";
import { buildOutcomeReport } from "../delivery/report.ts";
import type { Run } from "../runs/records.ts";
import type { Runs } from "../runs/store.ts";
import type { ProbeContext } from "../context.ts";
import { execute } from "./execute.ts";
import { listCommands, parseArgv, type Proposal, proposalSchema } from "../runs/proposal.ts";
import { notTrusted } from "../trust.ts";

export interface Approval {
  by: string;
  note: string;
  press?: string;
}

const alreadyDecided = (state: string) =>
  new Refusal("proposal-decided", `The proposal is ${state}`, "Ask a follow-up for a new one.");

/** Proposed procedures, behind two gates: a person's approval and the operator's allowlist. */
export class Remediations {
  /** Every proposal, loaded by the first `list`. */
  private all?: Map<string, Proposal>;
  private readonly executing = new Set<Promise<void>>();
  private closing = false;

  constructor(
    private readonly probe: ProbeContext,
    private readonly runs: Runs,
    private readonly outbox: Outbox,
  ) {}

  /** The id follows from the turn, so proposing again after a crash adds nothing. */
  propose(run: Run, steps: Proposal["steps"]): string {
    const id = sha256(`${run.session_key}\n${run.run_id}`).slice(0, 10);
    if (this.find(id)) return id;
    this.probe.trust.record("proposal", id, steps);
    const { session_key } = run;
    this.save({
      schemaVersion: 1,
      id,
      session_key,
      created_at: this.probe.now(),
      status: "proposed",
      steps,
      results: [],
    });
    return id;
  }

  find(id: string): Proposal | undefined {
    const found = /^\w{1,64}$/.test(id) &&
      readRecord(this.probe.system, this.recordPath(id), { schema: proposalSchema });
    return found ? this.withExpiry(found) : undefined;
  }

  get(id: string): Proposal {
    const proposal = this.find(id);
    if (proposal) return proposal;
    throw new Refusal("proposal-not-found", "No proposal has that id", "GET /v1/remediations lists them.");
  }

  /** Newest first. */
  list(): Proposal[] {
    this.all ??= new Map(
      this.probe.system.list(this.probe.path("remediation"))
        .flatMap(({ name }) => this.findOrLog(name.replace(/\.json$/, "")) ?? [])
        .map((proposal) => [proposal.id, proposal]),
    );
    return [...this.all.values()].map((proposal) => this.withExpiry(proposal)).sort((a, b) =>
      b.created_at - a.created_at
    );
  }

  /** Oldest first. */
  listForRun(run: Run): Proposal[] {
    return run.turns.flatMap(({ proposal }) => proposal ? this.findOrLog(proposal) ?? [] : []);
  }

  whyNotAllowed(commands: readonly string[]): string | undefined {
    const path = this.probe.settings.remediationAllowlist;
    if (!path) return "Nothing may run: HOOKPROBE_REMEDIATION_ALLOWLIST is not set";
    const { allows } = readAllowlist(this.probe.system, path);
    const stray = commands.find((command) => !parseArgv(command) || !allows(command));
    return stray && `The allowlist does not allow: ${stray}`;
  }

  /** Synchronous up to the stored `running`, so of two approvals only one gets that far. */
  approve(id: string, { by, note, press }: Approval): Proposal {
    const proposal = this.getWaiting(id);
    if (!this.isOwn(proposal)) throw notTrusted("The proposal");
    const denial = this.whyNotAllowed(listCommands(proposal.steps));
    if (denial) {
      throw new Refusal("not-allowlisted", denial, "An operator can edit the allowlist on the host.");
    }
    const running: Proposal = {
      ...proposal,
      status: "running",
      approved_at: this.probe.now(),
      approved_by: by,
      approved_note: note,
      approved_press: press,
    };
    // The marker lets the next start find what a crash cut off, without reading every proposal.
    this.probe.system.write(this.markerPath(id), "", PRIVATE);
    this.save(running);
    this.probe.log(`${by} approved ${id}`);
    const done: Promise<void> = this.run(running)
      .catch((error) => this.finish(running, errorMessage(error)))
      .catch((error) => this.probe.log(`The outcome of ${id} was not saved: ${errorMessage(error)}`))
      .finally(() => this.executing.delete(done));
    this.executing.add(done);
    return running;
  }

  reject(id: string, note: string): void {
    const proposal = this.getWaiting(id);
    const undoable = this.isOwn(proposal) ? { rejected: proposal.steps } : undefined;
    this.save({ ...proposal, status: "rejected", resolved_at: this.probe.now(), rejected_note: note });
    this.probe.trust.record("proposal", id, undoable);
  }

  /** Only what this service proposed and rejected: any other file that says `rejected` may have run already. */
  isReopenable(proposal: Proposal): boolean {
    const { id, status, steps, approved_at } = proposal;
    return status === "rejected" && !approved_at && !this.isTooOld(proposal) &&
      this.probe.trust.owns("proposal", id, { rejected: steps });
  }

  /** Undoes a rejection. The proposal waits for an approval again, and expires when it would have. */
  reopen(id: string): void {
    const proposal = this.get(id);
    if (!this.isReopenable(proposal)) {
      throw alreadyDecided(
        proposal.status === "rejected" ? "too old to reopen" : `${proposal.status}, not rejected`,
      );
    }
    this.probe.trust.record("proposal", id, proposal.steps);
    this.save({ ...proposal, status: "proposed", resolved_at: undefined, rejected_note: undefined });
    this.probe.log(`The rejection of ${id} was undone`);
  }

  /** What a dead process was running is never run again: it is reported as interrupted. */
  recover(): void {
    for (const { name } of this.probe.system.list(this.probe.path("remediation/running"))) {
      const proposal = this.findOrLog(name);
      if (proposal && !this.isOwn(proposal)) continue;
      if (proposal?.status === "running") {
        const commands = listCommands(proposal.steps);
        const started = proposal.results.length;
        proposal.interrupted = { ran: commands.slice(0, started), not_run: commands.slice(started) };
        this.finish(proposal, "the service ended while it ran");
      } else if (proposal?.executed_at) this.report(proposal);
      else this.probe.system.remove(this.markerPath(name));
    }
  }

  /** Lets the commands that are running end, and starts no more. */
  async close(): Promise<void> {
    this.closing = true;
    await within(15_000, Promise.all(this.executing));
  }

  /** Removes the proposals of these runs. */
  forget(sessionKeys: ReadonlySet<string>): void {
    for (const { id } of this.list().filter(({ session_key }) => sessionKeys.has(session_key))) {
      this.probe.system.remove(this.recordPath(id));
      this.all?.delete(id);
      if (this.probe.trust.owns("proposal", id)) this.probe.trust.record("proposal", id, undefined);
    }
  }

  private isOwn({ id, steps }: Proposal): boolean {
    return this.probe.trust.owns("proposal", id, steps);
  }

  private async run(proposal: Proposal): Promise<void> {
    for (const [at, { command }] of proposal.steps.entries()) {
      const denial = this.closing ? "the service was shut down" : this.whyNotAllowed([command]);
      if (denial) return this.finish(proposal, denial);
      proposal.results[at] = { command, exit: null, ms: 0, output: "" };
      this.save(proposal);
      const started = performance.now();
      const result = await execute(this.probe, parseArgv(command)!);
      proposal.results[at] = { command, ...result, ms: Math.round(performance.now() - started) };
      if (result.exit !== 0) return this.finish(proposal, `step ${at + 1} exited with ${result.exit}`);
    }
    this.finish(proposal, undefined);
  }

  private finish(proposal: Proposal, error: string | undefined): void {
    Object.assign(proposal, { status: error ? "failed" : "executed", error, executed_at: this.probe.now() });
    this.save(proposal);
    this.report(proposal);
  }

  private report(proposal: Proposal): void {
    const run = this.runs.find(proposal.session_key);
    if (run?.origin === "relay") this.outbox.add(buildOutcomeReport(run, proposal));
    this.probe.system.remove(this.markerPath(proposal.id));
    this.probe.trust.record("proposal", proposal.id, undefined);
  }

  private getWaiting(id: string): Proposal {
    const proposal = this.get(id);
    if (proposal.status === "proposed") return proposal;
    throw alreadyDecided(proposal.status);
  }

  /** A proposal expires, since the system may have changed after the diagnosis. */
  private isTooOld({ created_at }: Proposal): boolean {
    return this.probe.now() - created_at > this.probe.settings.proposalTtlSeconds;
  }

  private withExpiry(proposal: Proposal): Proposal {
    return proposal.status === "proposed" && this.isTooOld(proposal)
      ? { ...proposal, status: "expired" }
      : proposal;
  }

  private findOrLog(id: string): Proposal | undefined {
    return this.probe.tryOrLog(() => this.find(id));
  }

  private save(proposal: Proposal): void {
    writeRecord(this.probe.system, this.recordPath(proposal.id), proposal, PRIVATE);
    this.all?.set(proposal.id, proposal);
    this.runs.announce(proposal.session_key);
  }

  private recordPath(id: string): string {
    return this.probe.path("remediation", `${id}.json`);
  }

  private markerPath(id: string): string {
    return this.probe.path("remediation/running", id);
  }
}
