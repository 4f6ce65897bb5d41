import { join } from "pathe";
import { requireCleanText } from "../../security/scan.ts";
import { sha256 } from "../../store/digest.ts";
import { recordText } from "../../store/records.ts";
import { Refusal } from "../../refusal.ts";
import type { InstructionFiles } from "../runs/inputs.ts";
import type { ProbeContext } from "../context.ts";
import { MANIFEST, type RunbookLibrary, type SkillLocation } from "./library.ts";
import { type Revision, stamped } from "./origin.ts";

const KEPT_VERSIONS = 8;

/** Every write to a runbook, by a run or a person: the text it replaces goes into `history/` first. */
export class RunbookEditor {
  constructor(
    private readonly probe: ProbeContext,
    readonly library: RunbookLibrary,
    readonly inputs: InstructionFiles,
  ) {}

  /** Replaces SKILL.md, or removes it for no data. Needs the lock. */
  write(name: string, data: string | Uint8Array | undefined, revision: Revision, reviewed: boolean): void {
    const { probe, library, inputs } = this;
    const place = library.find(name);
    const manifest = place?.layer === "project" ? place.manifest : join(library.projectDir(name), MANIFEST);
    const origin = recordText(stamped(library.readOrigin(name), revision, reviewed));
    const stamp = () => inputs.replace(join(library.projectDir(name), "origin.json"), origin);
    const before = probe.system.readBytes(manifest);
    if (before) this.archive(name, before);
    // Whichever write a crash cuts off, unread text is never left marked as reviewed.
    if (!reviewed) stamp();
    inputs.replace(manifest, data);
    if (reviewed) stamp();
  }

  /** Saving is the review. `base` is the digest of the text that was edited, so that no case is lost to a race. */
  save(name: string, content: string, base?: string): Promise<void> {
    requireCleanText(content, "The runbook", "unsafe-text");
    return this.inputs.locked(() => {
      this.requireUnchanged(name, base);
      this.write(name, content, this.byOperator("save"), true);
    });
  }

  review(name: string, base?: string): Promise<void> {
    return this.inputs.locked(() => {
      const { dir } = this.writable(name);
      this.requireUnchanged(name, base);
      const origin = this.library.readOrigin(name);
      // A review does not change `written_by`.
      const { revisions } = stamped(origin, this.byOperator("review"), true);
      this.inputs.replace(join(dir, "origin.json"), recordText({ ...origin, reviewed: true, revisions }));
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
      this.writable(name);
      this.write(name, undefined, this.byOperator("delete"), true);
    });
  }

  byOperator(action: string): Revision {
    return { by: "operator", at: this.probe.now(), action };
  }

  private requireUnchanged(name: string, base: string | undefined): void {
    const place = this.library.find(name);
    if (base === undefined || base === sha256((place && this.probe.system.readText(place.manifest)) ?? "")) {
      return;
    }
    throw new Refusal("skill-changed", `${name} has changed since it was opened`, "Open it again.");
  }

  private writable(name: string): SkillLocation {
    const place = this.library.get(name);
    if (place.layer === "project") return place;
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
