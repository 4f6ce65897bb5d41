// Whether the person lets keryx read their prompts in a project. The launcher asks too, for a grant.
import { promptChoicePath } from "../../store/layout.ts";
import type { Host, Store } from "../../store/host.ts";
import { writeRecord } from "../../store/records.ts";

/** The file's presence is the choice. It lies in the user's store, where no project or bundle can put it. */
export function promptsEnabled({ system, roots }: Store): boolean {
  return system.kind(promptChoicePath(roots)) === "file";
}

export function enablePrompts(host: Host): void {
  const choice = { schemaVersion: 1, project: host.roots.mainProject, enabledAt: host.now() };
  if (!promptsEnabled(host)) writeRecord(host.system, promptChoicePath(host.roots), choice);
}
