import type { FileChange, Outcome } from "../../integrations/commit.ts";
import type { KeptFile } from "../../integrations/plan.ts";
import { columns, dim, type Output, wrap, yellow } from "../../terminal/output.ts";
import { count } from "../../text/strings.ts";

const DONE = { create: "created", update: "updated", remove: "removed" };
const WHY: Record<KeptFile["reason"], string> = {
  "user-modified": "you edited it",
  "unmanaged-differs": "it is not keryx's copy",
  "name-taken": "another has its name",
  "unreadable": "it cannot be used as it is",
};

/** One line for each file, but one for all the files of a skill. Past `most` lines, one for each client folder. */
function changeRows(changes: readonly FileChange[], dryRun: boolean, most: number): string[][] {
  const groupBy = (folder: RegExp) =>
    Map.groupBy(changes, ({ action, path }) => `${action} ${folder.exec(path)?.[0] ?? path}`);
  const bySkill = groupBy(/^.*?\/skills\/[^/]+\//);
  return [...bySkill.size > most ? groupBy(/^[^/]+\/[^/]+\//) : bySkill].map(([key, files]) => {
    const { action, path } = files[0]!;
    const folder = `${key.slice(action.length + 1)} ${dim(`(${count(files.length, "file")})`)}`;
    return [dryRun ? `would ${action}` : DONE[action], files.length > 1 ? folder : path];
  });
}

/** The files that changed or were left alone, and then what the person should know. */
export function printOutcome(out: Output, { changes, kept, notes, dryRun }: Outcome, most = Infinity): void {
  const rows = [
    ...changeRows(changes, dryRun, most),
    ...kept.map(({ path, reason }) => [yellow("skipped"), `${path}: ${WHY[reason]}`]),
  ];
  if (rows.length > 0) out.line(columns(rows, "  "));
  for (const note of notes) out.note(wrap(note));
}
