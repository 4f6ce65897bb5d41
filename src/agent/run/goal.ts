import { UsageError } from "../../refusal.ts";

const DEFAULT_ROUNDS = 8;

export interface Goal {
  text: string;
  workspace?: string;
  /** How many further rounds the agent may take by itself. */
  auto?: number;
}

const USAGE = "Write /goal <text> [--workspace <id>] [--auto [N]].";

/** Flags count only at the end of the line, so that a goal can speak of flags. */
export function parseGoal(line: string): Goal {
  const goal: Goal = { text: line.trim() };
  while (true) {
    const flag = /(?:^|\s)--(?:workspace(?:[= ] *([^\s-]\S*))?|(auto)(?:[= ] *(\d{1,4}))?)$/.exec(goal.text);
    if (!flag) break;
    if (flag[2]) goal.auto ??= Number(flag[3] ?? DEFAULT_ROUNDS);
    else if (flag[1]) goal.workspace ??= flag[1];
    else throw new UsageError("--workspace needs an id", USAGE);
    goal.text = goal.text.slice(0, flag.index).trimEnd();
  }
  if (!goal.text) throw new UsageError("The goal has no text", USAGE);
  return goal;
}
