export type Bucket = "new" | "identical" | "update" | "conflict";
export type ConflictReason =
  | "user-modified"
  | "unmanaged-differs"
  | "owned-by-other-bundle"
  | "adopted-from-elsewhere"
  | "already-decided";

/** For a file whose bytes differ from the incoming ones: whether it is equivalent, or holds a person's decision. */
export type Comparison = "equivalent" | "decided";

interface Version {
  sha256: string;
  executable?: boolean;
}

export interface FileVersions {
  incoming: Version & { bundleId: string };
  onDisk?: Version;
  inLedger?: Version & { bundleId: string };
  /** The ledger has the file under this id, but from another folder. */
  isOtherSource?: boolean;
  comparison?: Comparison;
}

export function classifyFile(
  { incoming, onDisk, inLedger, isOtherSource, comparison }: FileVersions,
): { bucket: Bucket; conflictReason?: ConflictReason } {
  if (!onDisk) return { bucket: "new" };
  const isOurs = inLedger?.bundleId === incoming.bundleId;
  if (onDisk.sha256 === incoming.sha256) {
    // An executable bit that the bundle changed is an update. One that the user changed stays.
    const bitChanged = isOurs && !inLedger.executable !== !incoming.executable;
    return { bucket: bitChanged ? "update" : "identical" };
  }
  if (comparison === "equivalent") return { bucket: "identical" };
  if (comparison === "decided") return { bucket: "conflict", conflictReason: "already-decided" };
  if (!inLedger) return { bucket: "conflict", conflictReason: "unmanaged-differs" };
  if (!isOurs) return { bucket: "conflict", conflictReason: "owned-by-other-bundle" };
  if (onDisk.sha256 !== inLedger.sha256) return { bucket: "conflict", conflictReason: "user-modified" };
  return isOtherSource
    ? { bucket: "conflict", conflictReason: "adopted-from-elsewhere" }
    : { bucket: "update" };
}
