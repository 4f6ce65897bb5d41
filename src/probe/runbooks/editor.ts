import { join } from "pathe";
import { requireCleanText } from "../../security/scan.ts";
import { sha256 } from "../../store/digest.ts";
import { recordText } from "../../store/records.ts";
import { Refusal } from "../../refusal.ts";
import { InstructionFiles } from "../runs/inputs.ts";
import type { ProbeContext } from "../context.ts";
import { MANIFEST, RunbookLibrary } from "./library.ts";
import { KEPT_VERSIONS } from "./limits.ts";
import { mergeRunbook } from "./merge.ts";
import { type Origin, type Revision, withRevision } from "./origin.ts";

type EditStart = { base?: string; original?: string };
type Saved = { text: string; merged: boolean; reviewed: boolean };

const changed = (name: string) =>
  new Refusal("skill-changed", `${name} has changed since it was opened`, "Open it again.");

/** Every write to a runbook, by a run or a person: the text it replaces goes into `history/` first. */
export class RunbookEditor {
  readonly library: RunbookLibrary;
  readonly inputs: InstructionFiles;

  constructor(private readonly probe: ProbeContext) {
    this.library = new RunbookLibrary(probe);
    this.inputs = new InstructionFiles(probe);
  }

  /** Replaces SKILL.md, or removes it for no data. Needs the lock. */
  write(name: string, data: string | Uint8Array | undefined, revision: Revision, reviewed: boolean): void {
    const { probe, library, inputs } = this;
    const place = library.find(name);
    const manifest = place?.layer === "project" ? place.manifest : join(library.projectDir(name), MANIFEST);
    const origin = withRevision(library.readOrigin(name), revision, reviewed);
    const before = probe.system.readBytes(manifest);
    if (before) this.archive(name, before);
    // Whichever write a crash cuts off, unread text is never left marked as reviewed.
    if (!reviewed) this.writeOrigin(name, origin);
    inputs.replace(manifest, data);
    if (reviewed) this.writeOrigin(name, origin);
  }

  /**
   * Saving is the review. So that nothing written since the edit began is lost, `base` (the digest of the text
   * that was edited) refuses such a save, and `original` (that text itself) merges it.
   */
  save(name: string, content: string, { base, original }: EditStart = {}): Promise<Saved> {
    requireCleanText(content, "The runbook", "unsafe-text");
    return this.inputs.locked(() => {
      this.requireUnchanged(name, base);
      const text = original === undefined ? content : this.merge(name, original, content);
      const merged = text !== content;
      // The person has not read what was merged in.
      const reviewed = !merged || this.library.readOrigin(name).reviewed;
      this.write(name, text, this.byOperator("save"), reviewed);
      return { text, merged, reviewed };
    });
  }

  review(name: string, base?: string): Promise<void> {
    return this.inputs.locked(() => {
      this.requireProjectLayer(name);
      this.requireUnchanged(name, base);
      const origin = this.library.readOrigin(name);
      // A review does not change `written_by`.
      const { revisions } = withRevision(origin, this.byOperator("review"), true);
      this.writeOrigin(name, { ...origin, reviewed: true, revisions });
    });
  }

  restore(name: string, stamp: string): Promise<void> {
    return this.inputs.locked(() =>
      this.write(name, this.library.version(name, stamp), this.byOperator(`restore ${stamp}`), true)
    );
  }

  /** The history stays, so a deletion can be undone like any other write. */
  delete(name: string): Promise<void> {
    return this.inputs.locked(() => {
      this.requireProjectLayer(name);
      this.write(name, undefined, this.byOperator("delete"), true);
    });
  }

  byOperator(action: string): Revision {
    return { by: "operator", at: this.probe.now(), action };
  }

  private merge(name: string, original: string, content: string): string {
    const place = this.library.find(name);
    const current = this.library.readText(name);
    if (!place || current === original) return content;
    // A text that a pull brought must not become the operator's unseen.
    const merged = this.probe.trust.ownsFile(place.manifest)
      ? mergeRunbook(original, content, current)
      : undefined;
    if (merged === undefined) throw changed(name);
    return merged;
  }

  private requireUnchanged(name: string, base: string | undefined): void {
    if (base !== undefined && base !== sha256(this.library.readText(name))) throw changed(name);
  }

  private writeOrigin(name: string, origin: Origin): void {
    this.inputs.replace(this.library.originPath(name), recordText(origin));
  }

  private requireProjectLayer(name: string): void {
    const place = this.library.get(name);
    if (place.layer === "project") return;
    throw new Refusal(
      "user-skill",
      `${name} belongs to the user layer, which is only read`,
      `It is in ${place.dir}.`,
    );
  }

  private archive(name: string, bytes: Uint8Array): void {
    const { library, inputs } = this;
    const versions = library.history(name);
    const stamp = Math.max(Math.floor(this.probe.now()), (versions[0]?.stamp ?? 0) + 1);
    inputs.replace(library.versionPath(name, stamp), bytes);
    for (const old of versions.slice(KEPT_VERSIONS - 1)) {
      inputs.replace(library.versionPath(name, old.stamp), undefined);
    }
  }
}
