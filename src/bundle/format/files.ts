// What the two forms of a bundle, a folder and an archive, have in common.
import { Refusal } from "../../refusal.ts";
import { GITATTRIBUTES, SIGNATURE } from "../places.ts";
import { isJunkFile } from "./paths.ts";

export interface BundleFile {
  path: string;
  bytes: Uint8Array;
  executable?: boolean;
}

/** A file that was left out, and why. */
export interface Skipped {
  path: string;
  reason: string;
}

export function skipWarnings(skipped: readonly Skipped[]): string[] {
  return skipped.map(({ path, reason }) => `left out ${path}, which ${reason}`);
}

/** A file that may lie in a bundle without being listed or installed. */
export function isStray(path: string): boolean {
  return path === SIGNATURE || path === GITATTRIBUTES || isJunkFile(path);
}

export function linkRefusal(path: string): Refusal {
  const hint = "A bundle holds only regular files. Ask for a new export.";
  return new Refusal("symlink-refused", `${path} in the bundle is a link`, hint, path);
}

export function specialFileRefusal(path: string): Refusal {
  const hint = "A bundle holds only regular files. Do not use this one.";
  return new Refusal("archive-invalid", `${path} in the bundle is a device, pipe or socket`, hint, path);
}

export function isExecutable({ mode }: Pick<Deno.FileInfo, "mode">): boolean {
  return Deno.build.os !== "windows" && ((mode ?? 0) & 0o100) !== 0;
}
