import { relative } from "pathe";
import type { InstallScope, Place } from "../clients/client.ts";
import { placePath } from "../clients/files.ts";
import type { Condition } from "../knowledge/condition.ts";
import type { Problem } from "../knowledge/documents.ts";
import type { Host } from "../store/host.ts";
import { displayPath, ownsMeta, type Scope } from "../store/roots.ts";
import { Settings } from "../store/settings.ts";
import { Changes } from "./files/changes.ts";
import { listTracked } from "../store/git_index.ts";
import { type Install, type Ledger, readLedger, readSharedCopies, type SharedCopies } from "./ledger.ts";
import type { ClientSurface } from "./selection.ts";
import { splitLedger } from "./ledger_rows.ts";

/** What integrations need of the learning loop. */
export interface Sources {
  /**
   * The text that gives an agent the accepted lessons of these scopes. Empty if there are none.
   * It leaves out those that are published in `instructions`, the texts that the client has anyway.
   */
  lessons(scopes: readonly Scope[], instructions: readonly string[]): string;
  /** The conditions of the accepted lessons, by default of both scopes. Without it, no hook is filtered. */
  conditions?(scopes?: readonly Scope[]): Condition[];
}

/** For a plan that renders no lessons. */
export const NO_SOURCES: Sources = { lessons: () => "" };

/** What keryx's own files say. */
function readStored(host: Host): { ledger?: Ledger; untrusted?: Ledger; shared?: SharedCopies } {
  const whole = readLedger(host);
  const parts = whole && splitLedger(host, whole);
  const shared = ownsMeta(host.roots) ? readSharedCopies(host) : undefined;
  return { ledger: parts?.own, untrusted: parts?.untrusted, shared };
}

/** One surface of one client at one scope. */
export interface Target<P extends Place = Place> extends ClientSurface<P> {
  scope: InstallScope;
  path: string;
}

/** A file that keryx left as it is, and why. */
export interface KeptFile {
  path: string;
  reason: "user-modified" | "unmanaged-differs" | "name-taken" | "unreadable";
}

/** How one kind of place is read and edited. Each call changes only the plan. */
export interface Handler<P extends Place> {
  /** The scope of what the file holds of this surface, as far as the file itself tells. */
  find(plan: InstallPlan, target: Target<P>): InstallScope | undefined;
  apply(plan: InstallPlan, target: Target<P>, record: Install): void;
  remove(plan: InstallPlan, target: Target<P>): void;
}

/** The plan of one command: the files and the ledger as they will be. */
export class InstallPlan {
  readonly files: Changes;
  readonly ledger: Ledger;
  readonly notes = new Set<string>();
  readonly kept = new Map<string, KeptFile>();
  /** What is wrong with the knowledge files, by message. Each is also among the notes. */
  readonly problems = new Map<string, Problem>();
  /** The ledger names of the files that a surface was taken out of. */
  readonly released: string[] = [];

  constructor(
    readonly host: Host,
    readonly sources: Sources,
    readonly stored = readStored(host),
    private readonly memo = new Map<string, unknown>(),
  ) {
    this.files = new Changes(host.system);
    this.ledger = structuredClone(stored.ledger) ??
      { schemaVersion: 1, installs: [], copies: {}, blanks: {} };
    Object.assign(this.ledger.copies, stored.shared?.copies);
  }

  /** An empty plan that shares what this one has read of the knowledge files. */
  fork(): InstallPlan {
    return new InstallPlan(this.host, this.sources, this.stored, this.memo);
  }

  once<T>(key: string, make: () => T): T {
    if (!this.memo.has(key)) this.memo.set(key, make());
    return this.memo.get(key) as T;
  }

  target(slot: ClientSurface, scope: InstallScope): Target {
    return { ...slot, scope, path: placePath(this.host.roots, slot.place, scope) };
  }

  /** A file's name in the ledger and in messages. Two links to one file have one name. */
  name(path: string): string {
    return this.once(`name ${path}`, () => displayPath(this.host.roots, this.files.real(path)));
  }

  keep(path: string, reason: KeptFile["reason"]): void {
    this.kept.set(path, { path: displayPath(this.host.roots, path), reason });
  }

  warn(problem: Problem): void {
    this.problems.set(problem.message, problem);
    const message = problem.message.replace(problem.path, () => displayPath(this.host.roots, problem.path));
    this.notes.add(`${message}. ${problem.hint}`);
  }

  /** Leaves out a knowledge file that cannot be used, and says why. */
  withhold(problem: Problem): void {
    this.keep(problem.path, "unreadable");
    this.warn(problem);
  }

  /** The ledger's entry. A surface whose scopes share one file has one entry, whatever its scope. */
  findRecord({ client, surface, place, scope }: Target): Install | undefined {
    return this.ledger.installs.find((record) =>
      record.runtime === client.id && record.surface === surface && record.variant === place.variant &&
      (!place.localPath || record.scope === scope)
    );
  }

  removeRecord(target: Target): void {
    const record = this.findRecord(target);
    this.ledger.installs = this.ledger.installs.filter((other) => other !== record);
  }

  /** The other installed surfaces that live in the same file or folder. */
  findNeighbours(target: Target): Install[] {
    const own = this.findRecord(target);
    return this.ledger.installs.filter((record) => record !== own && record.path === this.name(target.path));
  }

  /** Whether the team has shared copies in this folder. */
  hasSharedCopies(folder: string): boolean {
    // The list alone, which any repository can ship, installs nothing.
    const prefix = `${this.name(folder)}/`;
    const units = Object.values(this.stored.shared?.copies ?? {}).map(({ unit }) => unit)
      .filter((unit) => unit.startsWith(prefix));
    const present = new Set(units.length > 0 ? this.host.system.list(folder).map(({ name }) => name) : []);
    return units.some((unit) => present.has(unit.slice(prefix.length)));
  }

  /** What git tracks in this checkout. Undefined if its index cannot be read. */
  trackedFiles(): ReadonlySet<string> | undefined {
    return this.once("index", () => {
      const paths = listTracked(this.host);
      return paths && new Set(paths);
    });
  }

  /** When in doubt, a file that exists counts as tracked, so that nothing private goes into it. */
  isTracked(path: string): boolean {
    const { roots: { git }, system } = this.host;
    if (!git) return false;
    return this.trackedFiles()?.has(relative(git.root, this.files.real(path))) ?? system.exists(path);
  }

  /** Edits a file of the user's. One that ends up empty is removed, unless it was empty to begin with. */
  edit(path: string, change: (text: string, blanks: Record<string, string>) => string): void {
    const name = this.name(path);
    const before = this.files.text(path);
    const blanks = { ...this.ledger.blanks[name] };
    const after = change(before, blanks);
    if (after === before) return;
    if (this.files.bytes(path)?.length === 0) blanks.file = "";
    if (after === "" && blanks.file === undefined) this.files.setBytes(path, undefined);
    else this.files.setText(path, after);
    if (after === "") delete blanks.file;
    if (Object.keys(blanks).length > 0) this.ledger.blanks[name] = blanks;
    else delete this.ledger.blanks[name];
  }

  settings(path: string): Settings {
    return new Settings(this.files.text(path), this.name(path));
  }

  editSettings(path: string, change: (settings: Settings) => void): void {
    this.edit(path, (text, blanks) => {
      const settings = new Settings(text, this.name(path), blanks);
      change(settings);
      return settings.text;
    });
  }
}
