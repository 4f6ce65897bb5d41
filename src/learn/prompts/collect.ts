import type { TimedActivity } from "../../clients/transcript.ts";
import { clip } from "../../text/strings.ts";
import { shellCommand } from "../capture/tool_input.ts";
import { statedTime } from "../history/activities.ts";
import type { Prompt } from "./statements.ts";

/** An agent may look around once before it does as it was told. */
const COMMANDS_AFTER = 2;
const COMMAND_CHARS = 500;

/** What the person typed in one transcript, each prompt with the commands around it. */
export function* collectPrompts(activities: Iterable<TimedActivity>, fileTime: Date): Generator<Prompt> {
  let open: Prompt | undefined;
  let before: string | undefined;
  for (const activity of activities) {
    const { event, sessionId, cwd, input, typed, declined } = activity;
    const command = (event === "tool-start" || declined) && shellCommand(input);
    if (command) before = clip(command, COMMAND_CHARS);
    if (command && !declined && open && open.after.length < COMMANDS_AFTER) open.after.push(before!);
    if (!typed) continue;
    if (open) yield open;
    const time = statedTime(activity) ?? fileTime;
    open = { sessionId, cwd, at: time.toISOString(), text: typed, before, after: [], declined, opens: !open };
  }
  if (open) yield open;
}
