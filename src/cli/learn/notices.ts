// What a listing of lessons says about those that it leaves out.
import type { Lesson } from "../../knowledge/lesson.ts";
import type { Unreadable } from "../../learn/records/store.ts";
import { type Output, wrap, yellow } from "../../terminal/output.ts";
import { count } from "../../text/strings.ts";

export function skippedNotice({ reason, message }: { reason?: string; message: string }): string {
  return `${yellow(reason ? `Skipped (${reason}):` : "Skipped:")} ${message}`;
}

export function warnUnreadable(out: Output, unreadable: readonly Unreadable[]): void {
  for (const { refusal } of unreadable) out.note(skippedNotice(refusal));
}

/** For a listing, which does not extract. `command` is the one that would, at a terminal. */
export function unreadNotice(events: number, command: string): string {
  return wrap(
    `${count(events, "event is", "events are")} not read yet, and may hold lessons. ` +
      `Run \`keryx learn extract\`, or \`keryx ${command}\` at a terminal.`,
  );
}

export function hiddenNotice(hidden: readonly Lesson[]): string {
  return `${count(hidden.length, "weak candidate")} not shown; see with \`keryx learn review --all\`.`;
}
