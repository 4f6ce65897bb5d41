// Reads files from disk for the audit.
import { dirname, resolve } from "pathe";
import { errorMessage, Refusal } from "../../refusal.ts";
import type { Entry } from "../../store/entry.ts";
import type { System } from "../../store/system.ts";
import type { AuditFile } from "./finding.ts";

function unread(path: string, why: Pick<AuditFile, "skipped" | "unreadable">): AuditFile {
  return { path, bytes: new Uint8Array(), ...why };
}

function read(system: System, path: string, name: string): AuditFile {
  try {
    return { path: name, bytes: system.readBytes(path) ?? new Uint8Array() };
  } catch (error) {
    return unread(name, { unreadable: errorMessage(error) });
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

function* filesAt(system: System, root: string, shownPath: (path: string) => string): Generator<AuditFile> {
  const info = system.stat(root);
  if (!info) return;
  if (!info.isDirectory) return yield read(system, root, shownPath(root));
  const isEntered = ({ name }: Entry) => name !== ".git" && name !== "node_modules";
  for (const { path, kind, file, name } of system.walk(root, isEntered)) {
    const full = `${root}/${path}`;
    if (kind === "symlink") {
      const link = outsideTarget(system, full, file.readLink());
      if (link) yield unread(shownPath(full), { skipped: `a link to ${link}` });
    } else if (kind !== "directory") yield read(system, full, shownPath(full));
    else if (name === "node_modules") yield unread(shownPath(full), { skipped: "installed packages" });
  }
}

/** The files at or below these paths, one at a time. A path that is absent gives none. */
export function* filesOnDisk(
  system: System,
  paths: readonly string[],
  shownPath: (path: string) => string,
): Generator<AuditFile> {
  const seen = new Set<string>();
  for (const path of paths) {
    try {
      // CLAUDE.md is often a link to AGENTS.md.
      const real = system.locate(path);
      if (!seen.has(real)) yield* filesAt(system, path, shownPath);
      seen.add(real);
    } catch (error) {
      const link = error instanceof Refusal && error.reason === "symlink-refused";
      const why = link
        ? { skipped: "a link that leads out of the project" }
        : { unreadable: errorMessage(error) };
      yield unread(shownPath(path), why);
    }
  }
}
