import { combineGrants } from "../../sandbox/grant.ts";
import { type Command, command, json } from "../command.ts";
import { agentGrant, decisionGrant } from "./grants.ts";

const shared = {
  model: { brief: "The model, in place of KERYX_MODEL", placeholder: "name" },
  provider: { brief: "The API to use, if both are configured", placeholder: "anthropic|openai" },
  allow: {
    kind: "repeat",
    brief: "Do not ask before: edit, bash, or 'bash:<first words>'",
    placeholder: "rule",
  },
  resume: { brief: "Continue a session; without an id, the latest", placeholder: "id", bare: "" },
  noArchive: { kind: "boolean", brief: "Keep nothing of the conversation" },
} as const;

export const commands: readonly Command[] = [
  command({
    name: "shell",
    brief: "Work with an agent in the terminal",
    details: "It starts with the project's instructions, rules, skills and accepted lessons, " +
      "and asks before each edit or command. Type /help in it for more.",
    examples: ["keryx shell", "keryx shell --resume", "keryx shell --allow edit --allow 'bash:npm test'"],
    flags: {
      ...shared,
      maxTurns: {
        kind: "number",
        brief: "The most model turns for one request",
        default: 200,
        placeholder: "n",
      },
    },
    grant: (call) => combineGrants(agentGrant(call), decisionGrant(call)),
    load: async () => (await import("./shell.ts")).shell,
  }),
  command({
    name: "harness run",
    brief: "Work on one goal without a terminal, and print the result as JSON",
    details: "What --allow does not cover, a question, or the turn limit ends the run as " +
      "blocked. Exits 0 only if the run completed.",
    examples: [
      "keryx harness run --goal 'Fix the retry test' --allow edit --allow 'bash:npm test'",
      "keryx harness run --goal 'Finish the migration' --workspace workspace-3f --auto 4 --allow edit",
    ],
    flags: {
      goal: { brief: "What to achieve", required: true, placeholder: "text" },
      workspace: { brief: "Bind this workspace, and let the model choose no other", placeholder: "id" },
      auto: {
        kind: "number",
        brief: "Take up to n further rounds (8), then verify",
        bare: "8",
        placeholder: "n",
      },
      maxTurns: { kind: "number", brief: "The most model turns", default: 50, placeholder: "n" },
      ...shared,
      json: { ...json, brief: "Print refusals as JSON too, and no progress" },
    },
    grant: agentGrant,
    load: async () => (await import("./harness.ts")).harnessRun,
  }),
];
