// Where the store and the list of signers are not as the lock says. Only reads.
import { findAddedFiles } from "../../knowledge/skill_files.ts";
import { Refusal } from "../../refusal.ts";
import type { Host, Store } from "../../store/host.ts";
import { LOCK_FILE } from "../../store/layout.ts";
import { shellQuote } from "../../text/strings.ts";
import { fold } from "../format/paths.ts";
import type { PinnedFile } from "../install/pinned.ts";
import { skillFolders } from "../lock/files.ts";
import type { LockedSource } from "../lock/lock.ts";
import { findAllowedFingerprints, requiredSigners } from "../signing/trust.ts";

/** The files in pinned skills that no source brought, by path in the store. */
export function findUnpinnedFiles(store: Store, pinned: readonly string[]): string[] {
  const { meta } = store.roots;
  const known = new Set(pinned.map(fold));
  const inStore = (path: string) => path.slice(meta.length + 1);
  const folders = skillFolders(pinned).map((folder) => `${meta}/${folder}`);
  return findAddedFiles(store, folders, (path) => known.has(fold(inStore(path)))).map(inStore);
}

/** A clone has no lessons until it syncs, so they are no drift. Paths are in the store. */
export function findFileDrift(store: Store, files: readonly PinnedFile[]): Refusal[] {
  const force = (path: string) => `\`keryx sync --force ${shellQuote(path)}\``;
  const changed = files.flatMap(({ name, path, kind, state }) => {
    if (state === "intact" || kind === "learned-pattern") return [];
    const [what, hint] = {
      edited: ["is not the pinned file", `Make the change at the source, or undo it with ${force(path)}.`],
      missing: ["is missing", "Run `keryx sync`."],
      "not-executable": ["has lost its executable bit", "Run `keryx sync`."],
    }[state];
    return new Refusal(`file-${state}`, `${path} of ${name} ${what}`, hint!, path);
  });
  const added = findUnpinnedFiles(store, files.map(({ path }) => path)).map((path) =>
    new Refusal(
      "file-added",
      `${path} was added to a pinned skill`,
      // keryx writes nothing through or over a link.
      store.system.kind(`${store.roots.meta}/${path}`) === "file"
        ? `Move it away, or delete it with ${force(path)}.`
        : "Move it away, or delete it.",
      path,
    )
  );
  return [...changed, ...added];
}

/** Deleting the list must not be a way around it. */
export function findMissingSigners(host: Host, name: string, source: LockedSource): Refusal | undefined {
  if (!source.signatureRequired || requiredSigners(host, "project").length > 0) return undefined;
  return new Refusal(
    "signers-not-found",
    `${name} was pinned under .metaproject/allowed_signers, which is gone`,
    "Restore that file. To do without it, add the source again with `keryx add`.",
    LOCK_FILE,
  );
}

/** Judges the signers that the lock names. The signatures themselves are checked whenever a source is read. */
export async function findSignerFault(
  host: Host,
  name: string,
  source: LockedSource,
): Promise<Refusal | undefined> {
  const [list] = requiredSigners(host, "project");
  if (!list) return findMissingSigners(host, name, source);
  const { signers = [] } = source;
  const allowed = await findAllowedFingerprints(host, list);
  if (signers.some((signer) => allowed.has(signer))) return undefined;
  const [reason, cause] = signers.length > 0
    ? [
      "signer-not-allowed",
      `was signed with ${signers.join(" and ")}, which allowed_signers does not allow now`,
    ]
    : ["signature-missing", "is not signed, and allowed_signers requires a signature"];
  const quoted = shellQuote(name);
  const hint =
    `Get a version by an allowed signer with \`keryx sync --upgrade ${quoted}\`, or run \`keryx remove ${quoted}\`.`;
  return new Refusal(reason, `${name} ${cause}`, hint, LOCK_FILE);
}
