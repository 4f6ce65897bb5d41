import { namedPaths } from "../../sandbox/grant.ts";
import { sessionsDir } from "../../store/layout.ts";
import { type Command, command, json } from "../command.ts";

const session = { brief: "A session's id, the start of it, or its title" };
const sessions = () => import("./sessions.ts");

export const commands: readonly Command[] = [
  command({
    name: "session list",
    brief: "List this project's sessions, newest first",
    examples: ["keryx session list"],
    flags: { json },
    grant: ({ roots }) => ({ read: [sessionsDir(roots)] }),
    load: async () => (await sessions()).list,
  }),
  command({
    name: "session show",
    brief: "Show what a session did",
    examples: ["keryx session show 7c1e", "keryx session show 7c1e --messages"],
    args: { session },
    flags: { messages: { kind: "boolean", brief: "Also print the archived messages" }, json },
    grant: ({ roots }) => ({ read: [sessionsDir(roots)] }),
    load: async () => (await sessions()).show,
  }),
  command({
    name: "session import",
    brief: "Bring in a Claude Code session as evidence",
    details: "Keeps a short, redacted summary to propose from, and no transcript.",
    examples: ["keryx session import 7c1e5a90.jsonl"],
    args: { transcript: { brief: "A .jsonl file from ~/.claude/projects/" } },
    flags: { json },
    grant: (call) => ({
      write: [sessionsDir(call.roots)],
      named: { read: namedPaths(call, "transcript") },
    }),
    load: async () => (await import("./import.ts")).importTranscript,
  }),
  command({
    name: "session delete",
    brief: "Delete a session and all that is kept of it",
    examples: ["keryx session delete 7c1e"],
    args: { session },
    flags: { json },
    grant: ({ roots }) => ({ write: [sessionsDir(roots)] }),
    load: async () => (await sessions()).remove,
  }),
];
