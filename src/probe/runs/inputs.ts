import { relative } from "pathe";
import { sha256, sha256Bulk } from "../../store/digest.ts";
import type { ProbeContext } from "../context.ts";
import { INSTRUCTION_FILES } from "../../clients/files.ts";

/** The instruction files that a run reads: memory, system prompt and skills. */
export const MEMORY_FILE = "CLAUDE.md";
/** The builtin runtime reads any client's instruction file. */
export const MEMORY_FILES = [...new Set([MEMORY_FILE, ...INSTRUCTION_FILES])];
export const SYSTEM_PROMPT_FILE = "system-prompt.md";

/** A digest for each file, by path. */
export type Fingerprint = Map<string, string>;

/**
 * Notices a turn that changed its own instructions, whichever way it got past the guard. The service's own
 * writes go through `replace`, so that one run's runbook does not count against another that is under way.
 */
export class InstructionFiles {
  private readonly watches = new Set<Fingerprint>();

  constructor(private readonly probe: ProbeContext) {}

  /** Keeps writers, here and in `keryx probe runbook`, apart from each other and from fingerprinting. */
  locked<T>(action: () => T | Promise<T>): Promise<T> {
    return this.probe.system.withLock(this.probe.path("locks/inputs.lock"), action, { dirMode: 0o700 });
  }

  /** Writes a file, or removes it for no data. Needs the lock. */
  replace(path: string, data: string | Uint8Array | undefined, mode?: number): void {
    const { system } = this.probe;
    const before = this.watches.size > 0 ? system.readBytes(path) : undefined;
    if (data === undefined) system.remove(path);
    else system.write(path, data, { mode });
    for (const expected of this.watches) {
      // A change that came before ours must still show.
      if (expected.get(path) !== (before && sha256(before))) continue;
      if (data === undefined) expected.delete(path);
      else expected.set(path, sha256(data));
    }
  }

  watch(): Promise<Fingerprint> {
    return this.locked(async () => {
      const expected = await this.fingerprint();
      this.watches.add(expected);
      return expected;
    });
  }

  /** Ends a watch, and names what others than the service changed meanwhile. */
  changes(expected: Fingerprint): Promise<string[]> {
    return this.locked(async () => {
      this.watches.delete(expected);
      const found = await this.fingerprint();
      const verb = (path: string) =>
        !expected.has(path) ? "created" : found.has(path) ? "modified" : "deleted";
      return [...new Set([...expected.keys(), ...found.keys()])].sort()
        .filter((path) => expected.get(path) !== found.get(path))
        .map((path) => `${verb(path)} ${relative(this.probe.path(), path)}`);
    });
  }

  private async fingerprint(): Promise<Fingerprint> {
    const { system, path } = this.probe;
    const named = [...MEMORY_FILES, SYSTEM_PROMPT_FILE].map((name) => path(name));
    const entries = [
      ...named.map((at) => ({ at, kind: system.kind(at) })),
      ...[...system.walk(path(".claude"))].map(({ path: name, kind }) => ({
        at: path(".claude", name),
        kind,
      })),
    ];
    const found: Fingerprint = new Map();
    for (const { at, kind } of entries) {
      if (kind === "file") found.set(at, await sha256Bulk(system.readBytes(at) ?? ""));
      else if (kind && kind !== "directory") found.set(at, kind);
    }
    return found;
  }
}
