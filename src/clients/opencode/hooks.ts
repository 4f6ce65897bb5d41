import { asObject } from "../../text/strings.ts";
import type { HookCodec } from "../client.ts";
import { DECLINED, exitResult, joinedText } from "../activity.ts";

const DECLINED_TEXT = /^(?:The user (?:rejected|dismissed|has specified a rule)|Tool execution aborted)/;
/** Refusals that any agent meets in any project, and gets past by itself. */
const ROUTINE =
  /^(?:Could not find oldString|Found multiple matches|No changes to apply|File (?:.* )?not found|You must read)/;

/** Its hooks are plugins, so the payloads and the answers are those of plugin.ts. */
export const opencodeHooks: HookCodec = {
  contextKey: "context",
  readResult(response) {
    const { output, exit } = asObject(response);
    return exitResult(joinedText(output), typeof exit === "number" ? exit : undefined);
  },
  readFailure: (output) =>
    DECLINED_TEXT.test(output) ? DECLINED : { event: "tool-failed", output, routine: ROUTINE.test(output) },
  guard: {
    deny: (deny) => ({ deny }),
    remind: (context, event) => event === "tool-start" ? undefined : { context },
  },
};
