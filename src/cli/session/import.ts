import { importSession } from "../../agent/session/import.ts";
import { claudeSession } from "../../clients/claude/session.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { dim, green, wrap } from "../../terminal/output.ts";

export function importTranscript(
  { transcript, json }: { transcript: string; json: boolean },
  context: Context,
): void {
  const { out, roots } = context;
  const progress = (seen: number) => out.progress(`${seen} messages read`);
  const summary = importSession(context, claudeSession(context, context.path(transcript), progress));
  const { id, status, archiveMessageCount, projectPath } = summary;
  if (projectPath !== roots.project && projectPath !== roots.mainProject) {
    out.note(`This session ran in ${projectPath}. It is now kept with this project.`);
  }
  if (json) return out.json(summary);
  out.line(`${green("Imported")} ${id} (${count(archiveMessageCount, "message")}, ${status})`);
  const next = status === "completed"
    ? `Next: keryx workspace propose <workspace> --kind <kind> --session ${id.slice(0, 8)}`
    : "It ends in the middle of a turn. To propose from it, import it again once it has finished.";
  out.note(dim(wrap(next)));
}
