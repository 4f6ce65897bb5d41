import { READINGS } from "../clients/hook_tables.ts";
import { readAsClient, TEAM_FILES } from "../clients/reading.ts";
import { ancestors } from "../store/paths.ts";
import { peekStat, peekText } from "../store/peek.ts";
import type { Roots } from "../store/roots.ts";
import { MAX_EDITED_FILE_BYTES } from "../text/limits.ts";
import { startFolder } from "./project.ts";

function locate({ home, project }: Roots, file: string): string {
  return file.startsWith("~/") ? home + file.slice(1) : `${project}/${file}`;
}

/** What `readSessionInstructions` may open, for `keryx permissions`. */
export function sessionInstructionPaths(roots: Roots, client = ""): string[] {
  const reading = READINGS[client];
  const files = reading
    ? [...reading.groups.flat(), ...reading.setting?.files ?? [], ...reading.imports ? TEAM_FILES : []]
    : [];
  return files.map((file) => locate(roots, file));
}

/** The instruction files' texts that this session is sure to have. A lesson twice costs less than one that is lost. */
export function readSessionInstructions(client: string, roots: Roots): string[] {
  if (!Object.hasOwn(READINGS, client)) return [];
  const reading = READINGS[client]!;
  const read = (file: string) => peekText(locate(roots, file), MAX_EDITED_FILE_BYTES);
  const start = startFolder(client, roots);
  if (!reading.imports || !start.startsWith(`${roots.project}/`)) {
    return [...readAsClient(reading, read).values()];
  }
  // From a subfolder, an import that leads above it may not be followed, and a file on the way hides the fallback.
  const own = reading.groups[0]!;
  const isHidden = [...ancestors(start)].filter((dir) => dir.length > roots.project.length)
    .some((dir) => own.some((file) => peekStat(`${dir}/${file}`)));
  return [
    ...readAsClient({ ...reading, imports: false, groups: isHidden ? [own] : reading.groups }, read).values(),
  ];
}
