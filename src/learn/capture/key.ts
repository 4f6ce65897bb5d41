import { randomHex } from "../../store/digest.ts";
import { Refusal } from "../../refusal.ts";
import type { Roots } from "../../store/roots.ts";
import type { System } from "../../store/system.ts";
import { captureDir } from "../../store/layout.ts";

/**
 * The project's secret for edit and input digests, made on first use. Without it, whoever holds an
 * observation file could test guesses of a path, an edit or a prompt against it.
 */
export function digestKey(system: System, roots: Roots): string {
  const path = `${captureDir(roots)}/digest.key`;
  const read = () => system.readText(path, 1024)?.trim();
  const key = read() ?? (system.create(path, `${randomHex(32)}\n`, { mode: 0o600 }), read());
  if (key && /^[0-9a-f]{64}$/.test(key)) return key;
  throw new Refusal(
    "digest-key-invalid",
    `${path} is not a digest key`,
    "Delete it, and keryx makes a new one. Edits from before then cannot be matched with later ones.",
    path,
  );
}
