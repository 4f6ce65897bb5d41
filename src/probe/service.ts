import { Refusal } from "../refusal.ts";
import { count } from "../text/strings.ts";
import { ActionClaims } from "./actions/claims.ts";
import { Remediations } from "./actions/remediations.ts";
import { Outbox } from "./delivery/outbox.ts";
import type { Fetch } from "./delivery/post.ts";
import { Intake } from "./intake/intake.ts";
import { SkippedAlerts } from "./intake/skipped.ts";
import { RunbookEditor } from "./runbooks/editor.ts";
import { Budget } from "./runs/budget.ts";
import { type InvestigatorParts, runJob } from "./investigator.ts";
import { Queue } from "./runs/queue.ts";
import { prune } from "./retention.ts";
import { Runs } from "./runs/store.ts";
import type { Runtime } from "./runtime.ts";
import type { ProbeContext } from "./context.ts";
import { closeLeftTurnFolders } from "./runtimes/sessions.ts";

const PRUNE_EVERY_MS = 3_600_000;

export interface Service extends InvestigatorParts {
  intake: Intake;
  skipped: SkippedAlerts;
  queue: Queue;
  claims: ActionClaims;
  /** Resumes what the last process left: queued and orphaned runs, cut-off commands, undelivered reports. */
  resume(): void;
  close(): Promise<void>;
}

/** One process to a folder: a second would take the first's runs for orphans. */
async function lockWorkFolder({ system, path, settings }: ProbeContext): Promise<Deno.FsFile> {
  const file = await system.tryLock(path("locks/serve.lock"), 2000);
  if (file) return file;
  throw new Refusal(
    "already-serving",
    `Another \`keryx probe serve\` is using ${settings.workdir}`,
    "Stop it, or give this one its own HOOKPROBE_WORKDIR.",
  );
}

export async function openService(
  probe: ProbeContext,
  runtime: Runtime,
  post: Fetch = fetch,
): Promise<Service> {
  const lock = await lockWorkFolder(probe);
  closeLeftTurnFolders(probe);
  const runs = new Runs(probe);
  const budget = new Budget(probe, runs.ledger.runs);
  const outbox = new Outbox(probe, runs, post);
  const remediations = new Remediations(probe, runs, outbox);
  const editor = new RunbookEditor(probe);
  const parts = { probe, runs, budget, editor, remediations, outbox, runtime };
  const queue = new Queue(probe, runs, (job, control) => runJob(parts, job, control));
  const skipped = new SkippedAlerts(probe);
  let pruning: ReturnType<typeof setInterval> | undefined;

  const applyRetention = () =>
    probe.tryOrLog(() => {
      const removed = prune(probe, runs, remediations, skipped);
      probe.trust.compact();
      if (removed) probe.log(`Retention removed ${count(removed, "run")}`);
    }, "Retention failed");

  return {
    ...parts,
    queue,
    intake: new Intake(probe, runs, budget, queue, skipped),
    skipped,
    claims: new ActionClaims(probe),
    resume() {
      runs.ledger.flushSoon();
      const { size } = runs.ledger.untrusted;
      if (size) {
        probe.log(`Not started: ${count(size, "job")} that this service did not queue. See \`keryx trust\`.`);
      }
      outbox.resume();
      remediations.recover();
      queue.resume();
      applyRetention();
      pruning = setInterval(applyRetention, PRUNE_EVERY_MS);
    },
    async close() {
      clearInterval(pruning);
      await Promise.all([queue.close(), remediations.close()]);
      await outbox.close();
      skipped.close();
      await runs.ledger.close();
      lock.close();
    },
  };
}
