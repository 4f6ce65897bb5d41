// Reads files from disk for the audit.
import { dirname, resolve } from "pathe";
import { errorMessage, Refusal } from "../../refusal.ts";
import type { Entry } from "../../store/entry.ts";
import { isWithin } from "../../store/paths.ts";
import { attempt } from "../../store/peek.ts";
import type { System } from "../../store/system.ts";
import type { AuditFile } from "./finding.ts";

function unread(path: string, why: Pick<AuditFile, "skipped" | "unreadable">): AuditFile {
  return { path, bytes: new Uint8Array(), ...why };
}

function read(system: System, path: string, name: string): AuditFile {
  try {
    return { path: name, fullPath: path, bytes: system.readBytes(path) ?? new Uint8Array() };
  } catch (error) {
    return unread(name, { unreadable: errorMessage(error) });
  }
}

/** Whether a link leads to something that is audited in its own place. `audited` are real paths. */
function leadsToAudited(system: System, path: string, target: string, audited: string[]): boolean {
  const real = attempt(() => system.locate(resolve(dirname(path), target)));
  return real !== undefined && audited.some((root) => isWithin(root, real)) &&
    !/(?:^|\/)(?:\.git|node_modules)\//.test(target);
}

function* filesAt(
  system: System,
  root: string,
  shownPath: (path: string) => string,
  audited: string[],
): Generator<AuditFile> {
  const info = system.stat(root);
  if (!info) return;
  if (!info.isDirectory) return yield read(system, root, shownPath(root));
  const isEntered = ({ name }: Entry) => name !== ".git" && name !== "node_modules";
  for (const { path, kind, file, name } of system.walk(root, isEntered)) {
    const full = `${root}/${path}`;
    if (kind === "symlink") {
      const target = file.readLink();
      if (!leadsToAudited(system, full, target, audited)) {
        yield unread(shownPath(full), { skipped: `a link to ${target}` });
      }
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
  const audited = paths.flatMap((path) => attempt(() => system.locate(path)) ?? []);
  const seen = new Set<string>();
  for (const path of paths) {
    try {
      // CLAUDE.md is often a link to AGENTS.md.
      const real = system.locate(path);
      if (!seen.has(real)) yield* filesAt(system, path, shownPath, audited);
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
