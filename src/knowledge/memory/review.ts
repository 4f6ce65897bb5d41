// What an agent proposes waits outside `memory/` until a person decides.
import { basename, join } from "pathe";
import { Refusal } from "../../refusal.ts";
import type { Host, Store } from "../../store/host.ts";
import { memoryDataDir, memoryDir, memoryProposalsDir } from "../../store/layout.ts";
import type { Scope } from "../../store/roots.ts";
import { PRIVATE } from "../../store/system.ts";
import { openEditable } from "../../text/editable.ts";
import { decode } from "../../text/strings.ts";
import { editChecker, logDecision } from "./decisions.ts";
import { type EntryDraft, newEntryId, renderEntry, requireCleanEntry } from "./entry.ts";
import { ensurePrivateGitignore } from "./private_dir.ts";
import { type MemoryEntry, scanFolder, scanMemory } from "./scan.ts";
import { withStatus } from "./status.ts";
import { CURRENT_STATUSES } from "./types.ts";
import { addEntry, createUnder, freeId } from "./write.ts";

/** An agent in a loop must not bury the review or fill the disk. */
const MAX_PROPOSALS = 200;

export interface WaitingEntry {
  entry: MemoryEntry;
  /** `draft` and `edited` entries are already in `memory/`; a `proposed` one is not. */
  why: "proposed" | "draft" | "edited";
}

function readProposals({ roots, system }: Store, scope: Scope): MemoryEntry[] {
  return scanFolder(system, memoryProposalsDir(roots, scope), scope).entries;
}

/** Returns the proposal's id. Needs write access to the scope's proposals only. */
export function proposeEntry(host: Store, scope: Scope, draft: Omit<EntryDraft, "status">): string {
  const text = renderEntry({ ...draft, status: "draft" });
  if (readProposals(host, scope).length >= MAX_PROPOSALS) {
    throw new Refusal(
      "too-many-proposals",
      `${MAX_PROPOSALS} memory entries are already waiting for review`,
      "A person must clear some with `keryx memory review` first.",
    );
  }
  return createUnder(host.system, memoryProposalsDir(host.roots, scope), newEntryId(draft), text, PRIVATE);
}

export function waitingEntries(host: Store, scope: Scope): WaitingEntry[] {
  const isEdited = editChecker(host, scope);
  const inPlace = scanMemory(host, scope).entries.flatMap((entry): WaitingEntry[] => {
    if (entry.status === "draft") return [{ entry, why: "draft" }];
    return CURRENT_STATUSES.includes(entry.status) && isEdited(entry) ? [{ entry, why: "edited" }] : [];
  });
  return [...readProposals(host, scope).map((entry) => ({ entry, why: "proposed" as const })), ...inPlace];
}

export interface EntryDecision {
  /** An accepted proposal may get another id than it was proposed under. */
  id: string;
  /** Puts the files back as they were, byte for byte. Refuses if they have changed since. */
  undo(): Promise<void>;
}

/**
 * Carries out a person's decision on the text that they saw. The caller has passed the consent check.
 * A rejected proposal is deleted; a rejected file in `memory/` is kept, as `deprecated`.
 */
export function decideEntry(
  host: Host,
  { entry, why }: WaitingEntry,
  action: "accept" | "reject",
): Promise<EntryDecision> {
  const { system, roots } = host;
  const { scope, path } = entry;
  const locked = <T>(change: () => T) =>
    system.withLock(join(memoryDataDir(roots, scope), "review.lock"), change, PRIVATE);
  return locked(() => {
    const bytes = system.readBytes(path);
    if (!bytes || decode(bytes) !== entry.source) {
      const message = `${basename(path)} changed while it was on screen`;
      throw new Refusal("memory-entry-changed", message, "Review it again.", path);
    }
    const file = openEditable(bytes);
    const next = file.toBytes(withStatus(file.text, action === "accept" ? "accepted" : "deprecated"));
    const text = decode(next);
    if (action === "accept") requireCleanEntry(text);
    const moves = why === "proposed" && action === "accept";
    if (scope === "user" && (moves || why !== "proposed")) {
      ensurePrivateGitignore(system, memoryDir(roots, scope));
    }
    const id = moves ? freeId(system, memoryDir(roots, scope), entry.id, text) : entry.id;
    // The log comes first: a crash may leave a decision without its entry, never the other way round.
    const logged = action === "accept" ? text : entry.source;
    logDecision(host, action, scope, id, logged);
    const target = moves ? join(memoryDir(roots, scope), `${id}.md`) : path;
    const isNewFile = moves && !system.exists(target);
    if (moves) addEntry(host, scope, id, text);
    if (why === "proposed") system.remove(path);
    else system.write(path, next);
    const written = system.readText(target);

    function undo(): void {
      if (system.readText(target) !== written || (moves && system.exists(path))) {
        const message = `${basename(target)} has changed since you decided`;
        throw new Refusal("memory-entry-changed", message, "Nothing was undone.", target);
      }
      // The files come first, so that no crash leaves an accepted entry without its decision.
      system.write(path, bytes!, why === "proposed" ? PRIVATE : {});
      if (isNewFile) system.remove(target);
      logDecision(host, "undo", scope, id, logged);
    }
    return { id, undo: () => locked(undo) };
  });
}
