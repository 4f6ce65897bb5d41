import type { Domain } from "../knowledge/lesson_text.ts";
import type { Host } from "../store/host.ts";
import { extractMarkPath } from "../store/layout.ts";
import { writeRecord } from "../store/records.ts";
import type { Draft } from "./candidates/draft.ts";
import { readInstructions } from "./candidates/instructions.ts";
import { mergeDrafts, type MergeReport } from "./candidates/merge.ts";
import { findWeakness } from "./candidates/waiting.ts";
import { observationFiles } from "./capture/files.ts";
import { settleAgingTime } from "./clock.ts";
import { acceptedLessons } from "./delivery/accepted.ts";
import { renderDelivery } from "./delivery/text.ts";
import { expireObservations } from "./impact/ledger.ts";
import { readLessons } from "./records/store.ts";
import { proposeGuard } from "./replay/propose.ts";
import { PastCalls } from "./replay/replay.ts";
import { SignalResults, SIGNALS } from "./signals/registry.ts";
import { readSessions } from "./signals/sessions.ts";

/**
 * A signal that reads something other than sessions. It is called after old observations are deleted, with the
 * drafts found so far.
 */
export type DraftSource = (found: readonly Draft[]) => Iterable<Draft> | Promise<Iterable<Draft>>;

interface ExtractOptions {
  domain?: Domain;
  /** A UTC day: what happened before it is left out. */
  since?: string;
  /** Whether a client is set up to give its agent the accepted lessons. */
  clientsGetLessons?: boolean;
  sources?: readonly DraftSource[];
  progress?(events: number): void;
}

export interface ExtractReport extends MergeReport {
  sessions: number;
  events: number;
  skippedLines: number;
  prunedFiles: string[];
  /** Why nothing aged, after a jump of the clock. */
  agingHeld?: string;
}

/** Runs every signal over the window and writes candidates. Needs write access to the learning folder. */
export async function extract(host: Host, options: ExtractOptions = {}): Promise<ExtractReport> {
  const { domain, since, sources = [], clientsGetLessons, progress } = options;
  const { agedAt, agingHeld } = settleAgingTime(host);
  const prunedFiles = expireObservations(host, agedAt);
  const files = observationFiles(host);
  const sizes = Object.fromEntries(files.map(({ name, path }) => [name, host.system.stat(path)?.size ?? 0]));
  const { sessions, events, skipped, lines } = readSessions(host, files, { since, progress });
  const results = new SignalResults(sessions, readInstructions(host));
  const { lessons } = readLessons(host, "project");
  let pastCalls: PastCalls | undefined;
  const drafts = results.drafts(lessons).map((draft): Draft =>
    draft.evidence.length < (draft.minSessions ?? 1)
      ? draft
      : { ...draft, ...proposeGuard(draft, () => pastCalls ??= new PastCalls(sessions)) }
  );
  for (const source of sources) for (const draft of await source(drafts)) drafts.push(draft);

  const inDomain = (it: { domain: Domain }) => domain === undefined || it.domain === domain;
  const { delivered } = renderDelivery(acceptedLessons(host));
  const deliveredSince = new Map(delivered.map(({ id, acceptedAt }) => [id, acceptedAt]));
  const stored = lessons.filter(inDomain);
  const informed = sessions.filter(({ hasLessons }) => hasLessons || clientsGetLessons);
  const followUps = results.followUps(informed, stored, deliveredSince);
  // Weak candidates and closed lessons, which the SessionStart hook need not open to count what waits.
  let setAside: string[] = [];
  const report = await mergeDrafts(host, [...drafts.filter(inDomain), ...followUps], agedAt, (saved) => {
    setAside = saved.filter((it) => it.status === "candidate" ? findWeakness(it) : it.status !== "accepted")
      .map(({ id }) => id);
  });

  if (domain === undefined && since === undefined) {
    const mark = { schemaVersion: 1, at: host.now(), lines, sizes, setAside };
    writeRecord(host.system, extractMarkPath(host.roots), mark);
  }
  const signals = {
    ...Object.fromEntries(SIGNALS.flatMap(({ names }) => names.map((name) => [name, 0]))),
    ...report.signals,
  };
  return {
    ...report,
    signals,
    sessions: sessions.length,
    events,
    skippedLines: skipped,
    prunedFiles,
    agingHeld,
  };
}
