// Everything in a project's store that would have authority, had this user's keryx recorded it.
import { findUntrustedBundles } from "../../bundle/install/ledger.ts";
import { findUntrustedInstalls } from "../../integrations/ledger_rows.ts";
import { findUntrustedLessons } from "../../learn/decisions/untrusted.ts";
import { findUntrustedModelGate } from "../../learn/model/config.ts";
import { Refusal } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { journalPlace } from "../../store/journal_place.ts";
import { findUntrustedJournal } from "../../store/journal_trust.ts";
import { probeDir } from "../../store/layout.ts";
import type { Untrusted } from "../../store/trust.ts";
import { findOutcome, readSteps } from "../../workspace/activity.ts";
import { proposalIds } from "../../workspace/proposals/store.ts";
import { findUntrustedTokens } from "../../workspace/proposals/token.ts";
import { workspaceIds } from "../../workspace/registry.ts";

type Finder = (host: Host) => Untrusted[] | Promise<Untrusted[]>;

/** Few projects run the investigator, so its readers load only where it has a folder. */
function inWorkFolder(finder: "findRecords" | "findFiles"): Finder {
  return async (host) =>
    host.system.exists(probeDir(host.roots)) ? (await import("./work_folder.ts"))[finder](host) : [];
}

const tokens: Finder = (host) =>
  workspaceIds(host).flatMap((workspaceId) => {
    const steps = readSteps(host, workspaceId);
    return proposalIds(host, workspaceId).filter((id) => !findOutcome(steps.get(id)))
      .flatMap((id) => findUntrustedTokens(host, { workspaceId, id }));
  });

/** What registration inherits from release 1.0.0. Lessons have a rule of their own. */
export const RECORDS: readonly Finder[] = [
  findUntrustedInstalls,
  findUntrustedBundles,
  ({ system, roots }) => [findUntrustedJournal(system, journalPlace(roots, "project")) ?? []].flat(),
  tokens,
  inWorkFolder("findRecords"),
];

/** What people may write by hand. */
export const FILES: readonly Finder[] = [findUntrustedModelGate, inWorkFolder("findFiles")];

/** A kind that release 1.0.0 did not have belongs here alone, so that it is never inherited. */
const ALL: readonly Finder[] = [findUntrustedLessons, ...RECORDS, ...FILES];

/** Needs to read the project's store. A file that cannot be read has no authority, and is `doctor`'s to name. */
export async function findUntrusted(
  host: Host,
  finders: readonly Finder[] = ALL,
): Promise<Untrusted[]> {
  const found: Untrusted[][] = [];
  for (const find of finders) {
    try {
      found.push(await find(host));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }
  return found.flat();
}
