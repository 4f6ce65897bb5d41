import { messageOf, Refusal } from "../refusal.ts";
import { count } from "../text/strings.ts";
import { Claims } from "./actions/claims.ts";
import { Remediations } from "./actions/remediations.ts";
import { Outbox, type Post } from "./delivery/outbox.ts";
import { Desk } from "./intake/desk.ts";
import { Editor } from "./runbooks/editor.ts";
import { Library } from "./runbooks/library.ts";
import { Budget } from "./runs/budget.ts";
import { Inputs } from "./runs/inputs.ts";
import { type Parts, perform } from "./investigator.ts";
import { Queue } from "./runs/queue.ts";
import { prune } from "./retention.ts";
import { Runs } from "./runs/store.ts";
import type { Runtime } from "./runtime.ts";
import type { Site } from "./site.ts";

const PRUNE_EVERY_MS = 3_600_000;

export interface Service extends Parts {
  desk: Desk;
  queue: Queue;
  claims: Claims;
  /** Takes up what the last process left: queued and orphaned runs, cut-off commands, undelivered reports. */
  resume(): void;
  close(): Promise<void>;
}

/** One process to a folder: a second would take the first's runs for orphans. */
async function takeFolder({ system, path, settings }: Site): Promise<Deno.FsFile> {
  const file = await system.tryLock(path("locks/serve.lock"), 2000);
  if (file) return file;
  throw new Refusal(
    "already-serving",
    `Another \`keryx probe serve\` is using ${settings.workdir}`,
    "Stop it, or give this one its own HOOKPROBE_WORKDIR.",
  );
}

export async function openService(site: Site, runtime: Runtime, post: Post = fetch): Promise<Service> {
  const lock = await takeFolder(site);
  const runs = new Runs(site);
  const budget = new Budget(site, runs.ledger.runs);
  const outbox = new Outbox(site, runs, post);
  const remediations = new Remediations(site, runs, outbox);
  const editor = new Editor(site, new Library(site), new Inputs(site));
  const parts = { site, runs, budget, editor, remediations, outbox, runtime };
  const queue = new Queue(site, runs, (job, control) => perform(parts, job, control));
  let pruning: ReturnType<typeof setInterval> | undefined;

  function tidy(): void {
    try {
      const removed = prune(site, runs, remediations);
      if (removed) site.log(`Retention removed ${count(removed, "run")}`);
    } catch (error) {
      site.log(`Retention failed: ${messageOf(error)}`);
    }
  }

  return {
    ...parts,
    queue,
    desk: new Desk(site, runs, budget, queue),
    claims: new Claims(site),
    resume() {
      runs.ledger.flushSoon();
      outbox.resume();
      remediations.recover();
      queue.resume();
      tidy();
      pruning = setInterval(tidy, PRUNE_EVERY_MS);
    },
    async close() {
      clearInterval(pruning);
      await Promise.all([queue.close(), remediations.close()]);
      await outbox.close();
      await runs.ledger.close();
      lock.close();
    },
  };
}
