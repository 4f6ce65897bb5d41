// Reads files from disk for the audit.
import { dirname, resolve } from "pathe";
import { errorMessage, Refusal } from "../../refusal.ts";
import type { System } from "../../store/system.ts";
import type { AuditFile } from "./finding.ts";

function read(system: System, path: string, name: string): AuditFile {
  try {
    return { path: name, bytes: system.readBytes(path) ?? new Uint8Array() };
  } catch (error) {
    return { path: name, bytes: new Uint8Array(), unreadable: errorMessage(error) };
  }
}

/** Where a link leads, unless that is among what the command may read, and so is audited in its own place. */
function outsideTarget(system: System, path: string, target: string): string | undefined {
  try {
    system.locate(resolve(dirname(path), target));
    return /(?:^|\/)(?:\.git|node_modules)\//.test(target) ? target : undefined;
  } catch {
    return target;
  }
}

function* filesAt(system: System, root: string, nameOf: (path: string) => string): Generator<AuditFile> {
  const info = system.stat(root);
  if (!info) return;
  if (!info.isDirectory) return yield read(system, root, nameOf(root));
  for (
    const { path, kind, file, name } of system.walk(
      root,
      ({ name }) => name !== ".git" && name !== "node_modules",
    )
  ) {
    const full = `${root}/${path}`;
    const link = kind === "symlink" ? outsideTarget(system, full, file.readLink()) : undefined;
    const skipped = link
      ? `a link to ${link}`
      : kind === "directory" && name === "node_modules"
      ? "installed packages"
      : undefined;
    if (skipped) yield { path: nameOf(full), bytes: new Uint8Array(), skipped };
    else if (kind === "file" || kind === "other") yield read(system, full, nameOf(full));
  }
}

/** The files at or below these paths, one at a time. A path that is absent gives none. */
export function* filesOnDisk(
  system: System,
  paths: readonly string[],
  nameOf: (path: string) => string,
): Generator<AuditFile> {
  const seen = new Set<string>();
  for (const path of paths) {
    try {
      // CLAUDE.md is often a link to AGENTS.md.
      const real = system.locate(path);
      if (!seen.has(real)) yield* filesAt(system, path, nameOf);
      seen.add(real);
    } catch (error) {
      const link = error instanceof Refusal && error.reason === "symlink-refused";
      const why = link
        ? { skipped: "a link that leads out of the project" }
        : { unreadable: errorMessage(error) };
      yield { path: nameOf(path), bytes: new Uint8Array(), ...why };
    }
  }
}
