// A lock can name any folder or file on this machine. Its pin shows that the lock's author had those very files;
// any other state of it is taken only for a person who has named it in this project.
import type { Store } from "../../store/host.ts";
import { readTrusted, recordTrusted } from "../../store/trust.ts";
import { type Source, sourceKind } from "./source.ts";

const entryName = ({ location }: Source) => `source ${location}`;

export function isForeignFolder(store: Store, source: Source): boolean {
  return sourceKind(source.location) === "path" && !readTrusted(store, "bundles").has(entryName(source));
}

export function recordOwnFolder(store: Store, source: Source): void {
  if (isForeignFolder(store, source)) recordTrusted(store, "bundles", { [entryName(source)]: "" });
}
