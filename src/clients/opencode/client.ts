import { isObject } from "../../text/strings.ts";
import { DECLINED, exitResult, joinedText } from "../activity.ts";
import { type Client, inFolder } from "../client.ts";

const DECLINED_TEXT = /^(?:The user (?:rejected|dismissed|has specified a rule)|Tool execution aborted)/;
/** Refusals that any agent meets in any project, and gets past by itself. */
const ROUTINE =
  /^(?:Could not find oldString|Found multiple matches|No changes to apply|File (?:.* )?not found|You must read)/;

const plugin = (surface: string) =>
  ({ kind: "plugin", path: `.opencode/plugins/keryx-${surface}.js`, dialect: "opencode" }) as const;

export const opencode: Client<"opencode"> = {
  id: "opencode",
  name: "OpenCode",
  signs: ["opencode", "~/.config/opencode"],
  markers: ["OPENCODE"],
  loads: ["opencode.json", "opencode.jsonc", ...inFolder(".opencode", "opencode.json opencode.jsonc")],
  // Its hooks are plugins, so the payloads and the answers are those of plugin.ts.
  hooks: {
    contextKey: "context",
    readResult(response) {
      const { output, exit }: Record<string, unknown> = isObject(response) ? response : {};
      return exitResult(joinedText(output), typeof exit === "number" ? exit : undefined);
    },
    readFailure: (output) =>
      DECLINED_TEXT.test(output) ? DECLINED : { event: "tool-failed", output, routine: ROUTINE.test(output) },
    guard: {
      deny: (deny) => ({ deny }),
      remind: (context, event) => event === "tool-start" ? undefined : { context },
    },
  },
  places: {
    observe: plugin("observe"),
    lessons: plugin("lessons"),
    guard: plugin("guard"),
    skills: { kind: "skills", path: ".agents/skills" },
    mcp: { kind: "mcp-json", path: ".opencode/opencode.json", key: "mcp", commandAsList: true },
  },
};
