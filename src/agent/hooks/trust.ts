// A project's hooks are commands that arrive with a clone or a pull. They run only once a person has seen them.
import * as z from "zod";
import { type Hook, HOOKS_FORMAT, hooksPath, listHooks } from "../../knowledge/hooks.ts";
import { parseConfig } from "../../store/config.ts";
import { sha256 } from "../../store/digest.ts";
import type { Host } from "../../store/host.ts";
import { readRecord, writeRecord } from "../../store/records.ts";
import { PRIVATE } from "../../store/system.ts";
import { trustPath } from "../../store/layout.ts";

export const trustSchema = z.looseObject({
  schemaVersion: z.literal(1),
  project: z.string(),
  digest: z.string(),
  actor: z.string(),
  trustedAt: z.string(),
});

export interface ProjectHooks {
  /** Every entry of the file. */
  hooks: Hook[];
  /** Those that would start a program. */
  commands: Hook[];
  /** Of the very text that `hooks` came from. */
  digest: string;
  trusted: boolean;
}

export function projectHooks(host: Host): ProjectHooks {
  const path = hooksPath(host.roots, "project");
  const text = host.system.readText(path, 1 << 20) ?? "";
  const hooks = listHooks(parseConfig(text, path, HOOKS_FORMAT), "project");
  const digest = sha256(text);
  return {
    hooks,
    commands: hooks.filter(({ command, enabled }) => command && enabled),
    digest,
    trusted: readRecord(host.system, trustPath(host.roots), { schema: trustSchema })?.digest === digest,
  };
}

/** The caller has passed the consent check, and has shown the hooks that `digest` stands for. */
export function trustHooks(host: Host, digest: string): void {
  const trustedAt = host.now().toISOString();
  const record = { schemaVersion: 1, project: host.roots.project, digest, actor: host.actor, trustedAt };
  writeRecord(host.system, trustPath(host.roots), record, PRIVATE);
}

/** False if the project was not trusted. */
export function distrustHooks(host: Host): boolean {
  return host.system.remove(trustPath(host.roots));
}
