// `keryx.lock.json`: where each pinned file came from. A clone ships it, so it is checked like a manifest.
import * as z from "zod";
import { Refusal, Refusals } from "../../refusal.ts";
import { parseConfig } from "../../store/config.ts";
import { sha256Bulk } from "../../store/digest.ts";
import type { Store } from "../../store/host.ts";
import type { Change } from "../../store/journal.ts";
import { LOCK_FILE, lockPath } from "../../store/layout.ts";
import { corruptRecord } from "../../store/records.ts";
import { splitSides } from "../../text/conflicts.ts";
import { decode, encode, sortedByKey, sortedJson } from "../../text/strings.ts";
import { bundleIdSchema, sha256Schema } from "../format/manifest.ts";
import { collisions, kindAt, pathEscapeProblem, reservedPathProblem } from "../format/paths.ts";
import { MAX_LOCK_BYTES } from "../sources/limits.ts";
import { checkSource, COMMIT_ID } from "../sources/source.ts";

const MARKER = /^(<{7}|>{7})/m;

const fileSchema = z.looseObject({
  sha256: sha256Schema,
  mode: z.enum(["644", "755"]),
  /** Of a text with CRLF: its digest with LF, as git may store it. */
  lfSha256: sha256Schema.optional(),
  /** The project had this very file before the source was added, so `remove` leaves it. */
  preexisting: z.boolean().optional(),
});

const sourceSchema = z.looseObject({
  source: z.string().min(1),
  ref: z.string().optional(),
  commit: z.string().regex(COMMIT_ID).optional(),
  digest: sha256Schema.optional(),
  version: z.string().max(200).optional(),
  /** The fingerprints of the keys that signed it. */
  signers: z.array(z.string()).optional(),
  /** The project had an `allowed_signers` file when this was pinned. */
  signatureRequired: z.boolean().optional(),
  include: z.array(z.string()).optional(),
  /** What `--skip-refused` left out. An upgrade tries it again, and may leave it out again. */
  refused: z.array(z.string()).optional(),
  /** By path in the store. */
  files: z.record(z.string(), fileSchema),
});

export const lockSchema = z.looseObject({
  schemaVersion: z.literal(1),
  sources: z.record(bundleIdSchema, sourceSchema),
});

export type LockedFile = z.infer<typeof fileSchema>;
export type LockedSource = z.infer<typeof sourceSchema>;
export type LockedSources = ReadonlyMap<string, LockedSource>;
type LockRecord = z.infer<typeof lockSchema>;

export interface Lock {
  exists: boolean;
  /** By name. */
  sources: LockedSources;
  /** The change that stores other sources instead. None if they are the same, whatever the file's layout. */
  replacedBy(sources: LockedSources): Change[];
}

const FORMAT = { schema: lockSchema, corrupt: "corrupt-lock" };

export function requirePinned({ sources }: Lock, names: readonly string[]): void {
  const unknown = names.find((name) => !sources.has(name));
  if (unknown === undefined) return;
  const hint = sources.size > 0
    ? `The lock has ${[...sources.keys()].join(", ")}.`
    : "Add one with `keryx add`.";
  throw new Refusal("source-not-pinned", `No source is named ${unknown}`, hint);
}

function pathRefusal(name: string, path: string): Refusal | undefined {
  const escape = pathEscapeProblem(path)?.replace("the bundle", "the store");
  const fault = escape ?? reservedPathProblem(path) ??
    (kindAt(path, "project") ? undefined : "is not a path that a source may write");
  if (!fault) return undefined;
  return new Refusal(
    escape ? "path-escape" : "path-not-valid-for-scope",
    `${LOCK_FILE} pins ${JSON.stringify(path)} for ${name}, which ${fault}`,
    "keryx never writes such a path. See who changed the lock, and restore it from git.",
    LOCK_FILE,
  );
}

function requireSafePaths({ sources }: LockRecord): void {
  const pinned = Object.entries(sources).flatMap(([name, { files }]) =>
    Object.keys(files).map((path) => ({ name, path }))
  );
  const faults = pinned.flatMap(({ name, path }) => pathRefusal(name, path) ?? []);
  if (faults.length > 0) throw new Refusals(faults);
  const [clash] = collisions(pinned.map(({ path }) => path));
  if (!clash) return;
  const hint = "Take one of the sources out of the lock by hand, and add it again with --skip-refused.";
  throw new Refusal("duplicate-path", `${LOCK_FILE} pins ${clash.path} twice`, hint, LOCK_FILE);
}

function parseLock(text: string, path: string): LockRecord {
  if (MARKER.test(text)) {
    const hint = "Keep the sources of both sides with `keryx sync --merge`.";
    throw new Refusal("lock-merge-conflict", `${path} has git's merge markers`, hint, path);
  }
  const record = parseConfig(text, path, FORMAT);
  if (!record) throw corruptRecord(FORMAT, path, "it is empty");
  for (const { source, ref, commit, digest } of Object.values(record.sources)) {
    checkSource({ location: source, ref }, { commit, digest });
  }
  requireSafePaths(record);
  return record;
}

/** `sync --merge`: git cannot merge two sources that were added next to each other. */
function parseBothSides(text: string, path: string): LockRecord {
  const sides = splitSides(text);
  if (sides.some((side) => MARKER.test(side))) {
    const hint =
      "Put the whole conflict back with `git checkout --merge` on that file, or delete the marker.";
    throw new Refusal("lock-merge-conflict", `${path} has an incomplete set of merge markers`, hint, path);
  }
  const [ours, theirs] = sides.map((side) => parseLock(side, path)) as [LockRecord, LockRecord];
  // A source that the sides pin differently is for a person to decide.
  const disputed = Object.keys(ours.sources).filter((name) =>
    Object.hasOwn(theirs.sources, name) && sortedJson(ours.sources[name]) !== sortedJson(theirs.sources[name])
  );
  if (disputed.length > 0) {
    throw new Refusal(
      "lock-merge-conflict",
      `The two sides of the merge pin ${disputed.join(", ")} differently`,
      "Take one side's lock and files with `git checkout --ours` or `--theirs`, then run `keryx sync --upgrade`.",
      LOCK_FILE,
    );
  }
  const record = { ...ours, sources: { ...ours.sources, ...theirs.sources } };
  requireSafePaths(record);
  return record;
}

/** Sorted, with one line for each file and nothing that depends on the time or the machine. */
function renderLock(record: Partial<LockRecord>, sources: LockedSources): string {
  const entries = [...sources].map(([name, source]) => {
    // The schema puts the fields in its own order.
    const fields = sourceSchema.parse({ ...source, files: {} });
    return [name, { ...fields, files: sortedByKey(Object.entries(source.files)) }] as const;
  });
  const text = JSON.stringify({ schemaVersion: 1, ...record, sources: sortedByKey(entries) }, null, 2);
  return `${text.replace(/\{\n {10}"sha256"[^]*?\n {8}\}/g, (file) => file.replace(/\n */g, " "))}\n`;
}

/** A damaged lock is refused: taken for empty, a sync would remove every pinned file. */
export async function readLock({ system, roots }: Store, { merge }: { merge?: boolean } = {}): Promise<Lock> {
  const bytes = system.readBytes(lockPath(roots), MAX_LOCK_BYTES);
  const found = bytes ? decode(bytes) : "";
  const isMerged = merge && MARKER.test(found);
  const record = bytes && (isMerged ? parseBothSides : parseLock)(found, lockPath(roots));
  const before = bytes ? await sha256Bulk(bytes) : null;
  const stored = new Map(Object.entries(record?.sources ?? {}));
  return {
    exists: record !== undefined,
    sources: stored,
    replacedBy(sources) {
      if (sources === stored && !isMerged) return [];
      const text = renderLock(record ?? {}, sources);
      return !isMerged && text === renderLock(record ?? {}, stored)
        ? []
        : [{ path: LOCK_FILE, before, bytes: encode(text) }];
    },
  };
}
