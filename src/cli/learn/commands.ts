import type { Command } from "../command.ts";
import { commands as care } from "./care_commands.ts";
import { commands as capture } from "./capture_commands.ts";
import { commands as decision } from "./decision_commands.ts";

export const commands: readonly Command[] = [...capture, ...decision, ...care];
