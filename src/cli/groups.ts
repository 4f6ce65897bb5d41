import type { Command } from "./command.ts";

/** The commands that begin with one word. They load on demand, so that a run pays only for its own. */
function group(name: string, brief: string, load: () => Promise<{ commands: readonly Command[] }>) {
  return [name, { name, brief, load }] as const;
}

/** Every first word. `help.ts` sorts them by job. */
// deno-fmt-ignore
export const GROUPS = new Map([
  group("init", "Set up keryx in a project", () => import("./project/commands.ts")),
  group("update", "Bring keryx's managed files up to date", () => import("./project/commands.ts")),
  group("status", "Show the project's state and the next step", () => import("./project/commands.ts")),
  group("doctor", "Find what is broken, with a remedy for each", () => import("./project/commands.ts")),
  group("trust", "Take over a store that came from elsewhere", () => import("./project/commands.ts")),
  group("hooks", "List, enable and disable the hooks of keryx shell", () => import("./project/commands.ts")),
  group("inbox", "Decide on all that waits for you", () => import("./inbox/commands.ts")),
  group("remember", "Teach your agents something, in one sentence", () => import("./learn/commands.ts")),
  group("learn", "Turn agent sessions into lessons that you review", () => import("./learn/commands.ts")),
  group("review", "Learn from pull request comments", () => import("./review/commands.ts")),
  group("health", "Record lint, test and coverage reports", () => import("./review/commands.ts")),
  group("integrations", "Connect agent clients", () => import("./integrations/commands.ts")),
  group("memory", "Write, search and hand over memory entries", () => import("./memory/commands.ts")),
  group("serve-mcp", "Serve memory, lessons and workspaces over MCP", () => import("./mcp/commands.ts")),
  group("bundle", "Move knowledge between projects and machines", () => import("./bundle/commands.ts")),
  group("add", "Install and pin skills, agents and rules from a source", () => import("./sync/commands.ts")),
  group("sync", "Make the project match its lock, or move the pins", () => import("./sync/commands.ts")),
  group("outdated", "Show which pinned sources have moved on", () => import("./sync/commands.ts")),
  group("remove", "Take a pinned source out of the project", () => import("./sync/commands.ts")),
  group("adopt", "Copy in the skills, agents and rules that a project has", () => import("./bundle/commands.ts")),
  group("recover", "Finish or undo an interrupted change", () => import("./bundle/commands.ts")),
  group("skills", "Look for an existing skill before writing one", () => import("./skills/commands.ts")),
  group("agents", "Check agent definitions", () => import("./skills/commands.ts")),
  group("security", "Scan text, files and agent settings", () => import("./security/commands.ts")),
  group("workspace", "Brief an agent on a piece of work, within a budget", () => import("./workspace/commands.ts")),
  group("session", "List, import and delete archived sessions", () => import("./session/commands.ts")),
  group("shell", "Work with an agent in the terminal", () => import("./shell/commands.ts")),
  group("harness", "Run the agent without a terminal", () => import("./shell/commands.ts")),
  group("probe", "Investigate alerts", () => import("./probe/commands.ts")),
  group("completions", "Print a completion script for bash, zsh or fish", () => import("./project/commands.ts")),
]);

export async function loadGroup(word: string): Promise<Command[]> {
  const { commands = [] } = await GROUPS.get(word)?.load() ?? {};
  return commands.filter(({ name }) => name.split(" ")[0] === word);
}

export async function allCommands(): Promise<Command[]> {
  return (await Promise.all([...GROUPS.keys()].map(loadGroup))).flat();
}

export async function commandNamed(name: string): Promise<Command> {
  const found = (await loadGroup(name.split(" ")[0]!)).find((command) => command.name === name);
  if (!found) throw new Error(`No command is named ${name}`);
  return found;
}
