// Whole files in a client's folder. The ledger says which are keryx's, and what they held when it wrote them.
import { join } from "pathe";
import type { Place } from "../../clients/client.ts";
import { sha256 } from "../../store/digest.ts";
import { isWithin, TEMP_SUFFIX } from "../../store/paths.ts";
import { isConvertible, withCrlf, withLf } from "../../text/line_ends.ts";
import { sameBytes } from "../../text/strings.ts";
import type { Handler, InstallPlan, Target } from "../plan.ts";

/** A skill, an agent or a rule, as the client is to get it. */
export interface CopySource {
  /** Its folder or file in the client's folder. */
  name: string;
  source: string;
  personal: boolean;
  /** Paths are relative to the client's folder. */
  files: { path: string; bytes: Uint8Array; executable?: boolean }[];
}

/** A committed copy may have had its line ends converted by git, which is no edit. */
export function isUnedited(bytes: Uint8Array, recorded: string | undefined): boolean {
  return sha256(bytes) === recorded ||
    isConvertible(bytes) && [withLf, withCrlf].some((convert) => sha256(convert(bytes)) === recorded);
}

/** A copy's name in the ledger. Unlike `plan.name`, it follows no link below the client's folder. */
export function copyName(plan: InstallPlan, folder: string, below: string): string {
  return `${plan.name(folder)}/${below}`;
}

/** The ledger's copies in the folder, by their path below it. */
function listCopies(plan: InstallPlan, folder: string): string[] {
  const prefix = copyName(plan, folder, "");
  return Object.keys(plan.ledger.copies)
    .filter((name) => name.startsWith(prefix) && !name.split("/").includes(".."))
    .map((name) => name.slice(prefix.length));
}

function dropCopy(plan: InstallPlan, folder: string, below: string): void {
  const path = join(folder, below);
  const name = copyName(plan, folder, below);
  // A link in the copy's place is a person's, and so is the file that it leads to.
  const bytes = plan.name(path) === name ? plan.files.bytes(path) : undefined;
  if (bytes && !isUnedited(bytes, plan.ledger.copies[name]?.sha256)) return plan.keep(path, "user-modified");
  if (bytes) plan.files.setBytes(path, undefined);
  delete plan.ledger.copies[name];
}

/** Lets the plan replace or remove one copy although it was edited. `name` is its path in the project. */
export function discardEdit(plan: InstallPlan, name: string): void {
  const record = plan.ledger.copies[name];
  const bytes = record && plan.files.bytes(join(plan.host.roots.project, name));
  if (bytes) plan.ledger.copies[name] = { ...record, sha256: sha256(bytes) };
}

export function dropPersonalCopies(plan: InstallPlan, folder: string): void {
  for (const below of listCopies(plan, folder)) {
    if (plan.ledger.copies[copyName(plan, folder, below)]?.personal) dropCopy(plan, folder, below);
  }
}

/** Removes the temporary files that a killed keryx 1.0.0 left, which no journal names. */
function dropTempFiles(plan: InstallPlan, folder: string): void {
  for (const { path, kind } of plan.host.system.walk(folder, ({ name }) => name !== "node_modules")) {
    if (kind === "file" && path.endsWith(TEMP_SUFFIX)) plan.files.setBytes(join(folder, path), undefined);
  }
}

/** Whether a folder holds more than a killed command may have left. */
function holdsFiles(plan: InstallPlan, folder: string): boolean {
  for (const { name, kind } of plan.host.system.walk(folder)) {
    if (kind !== "directory" && !name.endsWith(TEMP_SUFFIX)) return true;
  }
  return false;
}

/** Whether a client's own skill or agent has the store's very bytes, as after `keryx adopt`. A copy is rendered. */
function isOriginal({ host: { system } }: InstallPlan, root: string, source: string): boolean {
  if (system.kind(root) !== system.kind(source)) return false;
  const paths = system.kind(source) === "directory"
    ? [...system.walk(source)].flatMap(({ path, kind }) => kind === "file" ? `/${path}` : [])
    : [""];
  return paths.every((path) =>
    system.kind(root + path) === "file" &&
    sameBytes(system.readBytes(root + path), system.readBytes(source + path))
  );
}

/** `ours`: the skills, agents and rules of which the ledger has a copy. */
function writeCopy(plan: InstallPlan, folder: string, unit: CopySource, ours: ReadonlySet<string>): void {
  const { copies } = plan.ledger;
  const { system } = plan.host;
  const root = join(folder, unit.name);
  const owner = copyName(plan, folder, unit.name);
  const kind = system.kind(root);
  if (kind === "symlink") return;
  if (kind && !ours.has(owner) && (kind !== "directory" || holdsFiles(plan, root))) {
    // Equal bytes do not make it ours: uninstall would then delete what the person had before.
    const differs = unit.files.some(({ path, bytes }) =>
      !sameBytes(plan.files.bytes(join(folder, path)), bytes)
    );
    return differs && !isOriginal(plan, root, unit.source) ? plan.keep(root, "unmanaged-differs") : undefined;
  }
  for (const { path: below, bytes, executable = false } of unit.files) {
    const path = join(folder, below);
    const name = copyName(plan, folder, below);
    const present = plan.files.bytes(path);
    const record = copies[name];
    const isCurrent = sameBytes(present, bytes);
    if (present && !record && isCurrent) continue;
    if (plan.name(path) !== name || (present && !isCurrent && !isUnedited(present, record?.sha256))) {
      plan.keep(path, "user-modified");
      continue;
    }
    const isExecutable = ((plan.files.stat(path)?.mode ?? 0) & 0o100) !== 0;
    // Writing the same text again over line ends that git converted would show as a change in every such clone.
    const isConverted = present && !isCurrent && sha256(bytes) === plan.stored.shared?.copies[name]?.sha256 &&
      isUnedited(present, sha256(bytes));
    plan.files.setBytes(
      path,
      isConverted ? present : bytes,
      isExecutable === executable ? undefined : executable ? 0o755 : 0o644,
    );
    const digest = isCurrent && record && isUnedited(bytes, record.sha256) ? record.sha256 : sha256(bytes);
    copies[name] = { ...record, sha256: digest, unit: owner, personal: unit.personal };
  }
}

/** No exclude list keeps a personal skill out of a file that git already tracks. */
function wouldPublish(plan: InstallPlan, folder: string, { personal, files }: CopySource): boolean {
  return personal && plan.trackedFiles() !== undefined &&
    files.some(({ path }) => plan.isTracked(join(folder, path)));
}

/** Of two sources with one name, the first counts. */
export function copyHandler<P extends Place>(
  listSources: (plan: InstallPlan, target: Target<P>) => CopySource[],
): Handler<P> {
  return {
    find(plan, target) {
      const record = plan.findRecord(target);
      // The shared copies do not say which of the folder's readers they were made for.
      if (!record && plan.findNeighbours(target).length > 0) return undefined;
      return plan.hasSharedCopies(target.path) ? "shared" : record?.scope;
    },

    apply(plan, target) {
      const { roots, system } = plan.host;
      if (isWithin(roots.meta, system.locate(target.path))) {
        return void plan.notes.add(
          `${target.place.path} is a link into keryx's own files, so nothing is copied.`,
        );
      }
      dropTempFiles(plan, target.path);
      const units = new Map<string, CopySource>();
      // A teammate's install is no consent to copy this person's own skills.
      const sources = listSources(plan, target).filter(({ personal }) =>
        !personal || plan.findRecord(target)
      );
      for (const unit of sources) {
        const key = unit.name.toLowerCase();
        if (units.has(key) || wouldPublish(plan, target.path, unit)) plan.keep(unit.source, "name-taken");
        else units.set(key, unit);
      }
      const wanted = new Set([...units.values()].flatMap(({ files }) => files.map(({ path }) => path)));
      for (const below of listCopies(plan, target.path)) {
        if (!wanted.has(below)) dropCopy(plan, target.path, below);
      }
      const ours = new Set(Object.values(plan.ledger.copies).map(({ unit }) => unit));
      for (const unit of units.values()) writeCopy(plan, target.path, unit, ours);
    },

    remove(plan, target) {
      // Codex, Gemini CLI and Cursor read one skills folder.
      if (plan.findNeighbours(target).length > 0) return;
      dropTempFiles(plan, target.path);
      for (const below of listCopies(plan, target.path)) dropCopy(plan, target.path, below);
    },
  };
}
