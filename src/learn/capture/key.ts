import { randomHex } from "../../store/digest.ts";
import { Refusal } from "../../refusal.ts";
import type { Roots } from "../../store/roots.ts";
import type { System } from "../../store/system.ts";
import { captureDir } from "../../store/layout.ts";
import type { Store } from "../../store/host.ts";
import { isShipped, readTrusted, recordTrusted } from "../../store/trust.ts";

const KEY = /^[0-9a-f]{64}$/;
const keyPath = (roots: Roots) => `${captureDir(roots)}/digest.key`;

/** Gives a newly registered project its key: the one that it has, unless a repository brought that. */
export function registerDigestKey(store: Store): void {
  if (readTrusted(store, "capture").has("digest.key")) return;
  const path = keyPath(store.roots);
  const found = isShipped(store, path) ? "" : store.system.readText(path, 1024)?.trim() ?? "";
  recordTrusted(store, "capture", { "digest.key": KEY.test(found) ? found : randomHex(32) });
}

/**
 * The project's secret for edit and input digests, made on first use. Without it, whoever holds an
 * observation file could test guesses of a path, an edit or a prompt against it.
 */
export function digestKey(system: System, roots: Roots): string {
  const path = keyPath(roots);
  // The project's file is for a move to another machine. A pull can replace it, and not the recorded key.
  const own = readTrusted({ system, roots }, "capture").get("digest.key");
  const read = () => system.readText(path, 1024)?.trim();
  const key = read() ?? (system.create(path, `${own ?? randomHex(32)}\n`, { mode: 0o600 }), read());
  if (key && KEY.test(key)) return own ?? key;
  throw new Refusal(
    "digest-key-invalid",
    `${path} is not a digest key`,
    "Delete it, and keryx writes it anew.",
    path,
  );
}
