// Whole files in a client's folder. The ledger says which are keryx's, and what they held when it wrote them.
import { join } from "pathe";
import type { Place } from "../../clients/client.ts";
import { sha256 } from "../../store/digest.ts";
import { isWithin, TEMP_SUFFIX } from "../../store/paths.ts";
import { sameBytes } from "../../text/strings.ts";
import type { Handler, Target, Work } from "../work.ts";

/** A skill or an agent, as the client is to get it. */
export interface Unit {
  /** Its folder or file in the client's folder. */
  name: string;
  source: string;
  personal: boolean;
  /** Paths are relative to the client's folder. */
  files: { path: string; bytes: Uint8Array; executable?: boolean }[];
}

/** The ledger's copies in the folder, by their path below it. */
function copiesIn(work: Work, folder: string): string[] {
  const prefix = `${work.name(folder)}/`;
  return Object.keys(work.ledger.copies).filter((name) =>
    name.startsWith(prefix) && !name.split("/").includes("..")
  )
    .map((name) => name.slice(prefix.length));
}

function drop(work: Work, folder: string, below: string): void {
  const path = join(folder, below);
  const name = `${work.name(folder)}/${below}`;
  // A link in the copy's place is a person's, and so is the file that it leads to.
  const bytes = work.name(path) === name ? work.files.bytes(path) : undefined;
  if (bytes && sha256(bytes) !== work.ledger.copies[name]?.sha256) return work.keep(path, "user-modified");
  if (bytes) work.files.setBytes(path, undefined);
  delete work.ledger.copies[name];
}

/** Removes the temporary files that a killed keryx 1.0.0 left, which no journal names. */
function sweep(work: Work, folder: string): void {
  for (const { path, kind } of work.host.system.walk(folder, ({ name }) => name !== "node_modules")) {
    if (kind === "file" && path.endsWith(TEMP_SUFFIX)) work.files.setBytes(join(folder, path), undefined);
  }
}

/** Whether a folder holds more than a killed command may have left. */
function holdsFiles(work: Work, folder: string): boolean {
  for (const { name, kind } of work.host.system.walk(folder)) {
    if (kind !== "directory" && !name.endsWith(TEMP_SUFFIX)) return true;
  }
  return false;
}

function place(work: Work, folder: string, unit: Unit): void {
  const { copies } = work.ledger;
  const { system } = work.host;
  const root = join(folder, unit.name);
  const owner = `${work.name(folder)}/${unit.name}`;
  const kind = system.kind(root);
  if (kind === "symlink") return;
  const isOurs = Object.values(copies).some((copy) => copy.unit === owner);
  if (kind && !isOurs && (kind !== "directory" || holdsFiles(work, root))) {
    // Equal bytes do not make it ours: uninstall would then delete what the person had before.
    const differs = unit.files.some(({ path, bytes }) =>
      !sameBytes(work.files.bytes(join(folder, path)), bytes)
    );
    return differs ? work.keep(root, "unmanaged-differs") : undefined;
  }
  for (const { path: below, bytes, executable = false } of unit.files) {
    const path = join(folder, below);
    const name = `${work.name(folder)}/${below}`;
    const present = work.files.bytes(path);
    const record = copies[name];
    const current = sameBytes(present, bytes);
    if (present && !record && current) continue;
    if (work.name(path) !== name || (present && !current && sha256(present) !== record?.sha256)) {
      work.keep(path, "user-modified");
      continue;
    }
    const runs = ((system.stat(path)?.mode ?? 0) & 0o100) !== 0;
    work.files.setBytes(path, bytes, runs === executable ? undefined : executable ? 0o755 : 0o644);
    copies[name] = { ...record, sha256: sha256(bytes), unit: owner, personal: unit.personal };
  }
}

/** No exclude list keeps a personal skill out of a file that git already tracks. */
function wouldPublish(work: Work, folder: string, { personal, files }: Unit): boolean {
  return personal && work.trackedFiles() !== undefined &&
    files.some(({ path }) => work.isTracked(join(folder, path)));
}

/** Of two units with one name, the first counts. */
export function copiesOf<P extends Place>(unitsOf: (work: Work, target: Target<P>) => Unit[]): Handler<P> {
  return {
    find(work, target) {
      const record = work.recordOf(target);
      // The shared copies do not say which of the folder's readers they were made for.
      if (!record && work.neighboursOf(target).length > 0) return undefined;
      return work.hasSharedCopies(target.path) ? "shared" : record?.scope;
    },

    apply(work, target) {
      const { roots, system } = work.host;
      if (isWithin(roots.meta, system.locate(target.path))) {
        return void work.notes.add(
          `${target.place.path} is a link into keryx's own files, so nothing is copied.`,
        );
      }
      sweep(work, target.path);
      const units = new Map<string, Unit>();
      // A teammate's install is no consent to copy this person's own skills.
      for (const unit of unitsOf(work, target).filter(({ personal }) => !personal || work.recordOf(target))) {
        if (units.has(unit.name.toLowerCase()) || wouldPublish(work, target.path, unit)) {
          work.keep(unit.source, "name-taken");
        } else units.set(unit.name.toLowerCase(), unit);
      }
      const wanted = new Set([...units.values()].flatMap(({ files }) => files.map(({ path }) => path)));
      for (const below of copiesIn(work, target.path)) if (!wanted.has(below)) drop(work, target.path, below);
      for (const unit of units.values()) place(work, target.path, unit);
    },

    remove(work, target) {
      // Codex, Gemini CLI and Cursor read one skills folder.
      if (work.neighboursOf(target).length > 0) return;
      sweep(work, target.path);
      for (const below of copiesIn(work, target.path)) drop(work, target.path, below);
    },
  };
}
