// The record of vetted external skills. Its HMAC keeps a planted "already vetted" file from being trusted.
import * as z from "zod";
import { basename, dirname } from "pathe";
import { errorMessage, Refusal } from "../../refusal.ts";
import { hmacSha256, sameSecret } from "../../store/digest.ts";
import type { Store } from "../../store/host.ts";
import { parseJson } from "../../store/jsonl.ts";
import {
  externalKeyPath,
  externalLockPath,
  externalRegistryPath,
  legacyExternalKeyPath,
} from "../../store/layout.ts";
import { checkRecord, writeRecord } from "../../store/records.ts";
import { PRIVATE } from "../../store/system.ts";
import { sortedByKey } from "../../text/strings.ts";
import { fold } from "../format/paths.ts";

const importSchema = z.looseObject({
  sourceRef: z.string(),
  description: z.string(),
  files: z.record(z.string(), z.string()),
  scoutDecision: z.string(),
  auditGate: z.string(),
  vettedAt: z.string(),
});

export const registrySchema = z.looseObject({
  schemaVersion: z.literal(1),
  version: z.int().min(0),
  imports: z.record(z.string(), importSchema),
  integrity: z.string(),
});

export type ExternalImport = z.infer<typeof importSchema>;
type Registry = z.infer<typeof registrySchema>;

const CORRUPT = "corrupt-external-imports-registry";
const KEY_BYTES = 32;

function canonical(imports: Iterable<readonly [string, ExternalImport]>): Registry["imports"] {
  const sortFiles = (entry: ExternalImport) => ({
    ...entry,
    files: sortedByKey(Object.entries(entry.files)),
  });
  return sortedByKey([...imports].map(([name, entry]) => [name, sortFiles(entry)]));
}

function computeIntegrity(key: Uint8Array, version: number, imports: Registry["imports"]): string {
  const covered = { schemaVersion: 1, version, imports: canonical(Object.entries(imports)) };
  return `sha256:${hmacSha256(key, JSON.stringify(covered))}`;
}

function readKey({ system, roots }: Store): Uint8Array | undefined {
  const path = [externalKeyPath(roots), legacyExternalKeyPath(roots)].find((path) => system.kind(path));
  if (!path) return undefined;
  const invalid = (why: string, hint: string) =>
    new Refusal("external-imports-key-invalid", `${path} ${why}`, hint, path);
  const key = system.kind(path) === "file" ? system.readBytes(path) : undefined;
  if (key?.length !== KEY_BYTES) {
    throw invalid(
      `is not a file of ${KEY_BYTES} bytes`,
      "Restore it, or move it and the registry away and import again.",
    );
  }
  if (Deno.build.os !== "windows" && (system.stat(path)!.mode! & 0o077) !== 0) {
    throw invalid("can be read by other users", "Run `chmod 600` on it.");
  }
  return key;
}

function readRegistry(store: Store): Registry | undefined {
  const path = externalRegistryPath(store.roots);
  const corrupt = (
    why: string,
    hint = "Move it away, then import your catalogs again. keryx has not changed it.",
  ) => new Refusal(CORRUPT, `${path} ${why}`, hint, path);
  const twin = store.system.list(dirname(path)).find(({ name }) =>
    name !== basename(path) && fold(name) === basename(path)
  );
  if (twin) {
    throw corrupt(
      `has a duplicate in another letter case, ${twin.name}`,
      "Remove that file; keryx did not write it.",
    );
  }
  const text = store.system.readText(path);
  if (text === undefined) return undefined;
  // The value as parsed, not zod's copy: the HMAC covers its own keys in their own order.
  let registry: Registry;
  try {
    registry = parseJson(text) as typeof registry;
  } catch (error) {
    throw corrupt(`is not JSON: ${errorMessage(error)}`);
  }
  checkRecord(registry, { schema: registrySchema, corrupt: CORRUPT }, path);
  const key = readKey(store);
  if (!key) {
    throw new Refusal(
      "external-imports-key-missing",
      `${externalKeyPath(store.roots)} is missing, so the registry beside it cannot be trusted (${CORRUPT})`,
      "Restore the key, or move the registry away and import your catalogs again.",
      path,
    );
  }
  if (sameSecret(registry.integrity, computeIntegrity(key, registry.version, registry.imports))) {
    return registry;
  }
  throw corrupt("does not match its integrity tag: it was edited, or comes from another machine");
}

/** The vetted skills by name. Refuses the whole registry unless its tag is right. */
export function readImports(store: Store): Map<string, ExternalImport> {
  return new Map(Object.entries(readRegistry(store)?.imports ?? {}));
}

/** Lets `change` edit the current entries, and stores them. Needs write access to `externalRegistryFiles`. */
export function changeImports(
  store: Store,
  change: (imports: Map<string, ExternalImport>) => void,
): Promise<void> {
  const { system, roots } = store;
  return system.withLock(externalLockPath(roots), () => {
    const stored = readRegistry(store);
    const entries = new Map(Object.entries(stored?.imports ?? {}));
    change(entries);
    let key = readKey(store);
    if (!key) {
      system.write(externalKeyPath(roots), key = crypto.getRandomValues(new Uint8Array(KEY_BYTES)), PRIVATE);
    }
    const [version, imports] = [(stored?.version ?? 0) + 1, canonical(entries)];
    const integrity = computeIntegrity(key, version, imports);
    writeRecord(
      system,
      externalRegistryPath(roots),
      { ...stored, schemaVersion: 1, version, imports, integrity },
      PRIVATE,
    );
  }, PRIVATE);
}
