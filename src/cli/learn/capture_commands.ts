import { instructionPaths } from "../../clients/files.ts";
import { HISTORY_VARIABLES, MEMORY_SOURCES, memoryDirs } from "../../clients/history.ts";
import { clientChoices, CLIENTS, findClient } from "../../clients/registry.ts";
import { observeHookGrant } from "../../hooks/grants.ts";
import { readAccess } from "../../integrations/access.ts";
import { DOMAINS } from "../../knowledge/lesson_text.ts";
import { OFF_SWITCH } from "../../learn/capture/settings.ts";
import { combineGrants, namedPaths } from "../../sandbox/grant.ts";
import { AGENT_MARKERS } from "../../security/consent.ts";
import {
  captureFolders,
  learningDir,
  learningDirs,
  observationsDir,
  promptChoicePath,
  sharedLessonsDir,
} from "../../store/layout.ts";
import { type Command, command, installed, json } from "../command.ts";
import { offerGrant } from "./grants.ts";

const since = { brief: "Leave out what happened before this UTC day", placeholder: "YYYY-MM-DD" } as const;

export const captureCommands: readonly Command[] = [
  command({
    name: "learn import",
    brief: "Observe your past sessions, from a client's transcripts",
    details: "Stores the same redacted events as the hook, and no transcript. Safe to repeat.\n" +
      "--prompts also finds the instructions that you repeat or state as a rule, and keeps " +
      "one sentence of each. The choice is remembered for this project, unless it is made in an agent's shell.\n" +
      "--from with a name that ends in -memory turns the agent's own memory notes into candidates.",
    examples: [
      "keryx learn import --from claude",
      "keryx learn import --from claude --prompts",
      "keryx learn import --from claude-memory",
      "keryx learn import --from codex --since 2026-01-01",
      "keryx learn import --from claude ../old-sessions",
    ],
    args: {
      path: { brief: "A transcript or a folder of them (default: this project's history)", optional: true },
    },
    flags: {
      from: {
        brief: "The client that wrote them; needed unless you only opt in or out",
        ...clientChoices("history"),
        values: [...clientChoices("history").values, ...MEMORY_SOURCES.keys()],
      },
      prompts: { kind: "boolean", brief: "Learn from your own prompts too, from now on" },
      noPrompts: { kind: "boolean", brief: "Stop that, and delete the candidates that quote you" },
      since,
      json,
    },
    grant: async (call) => {
      const { roots, input } = call;
      const memory = MEMORY_SOURCES.get(input.from ?? "");
      if (memory) {
        const read = input.path === undefined
          ? memoryDirs(memory, roots, call.env)
          : namedPaths(call, "path");
        const notes = {
          needsProject: true,
          read: instructionPaths(roots),
          named: { read },
          env: HISTORY_VARIABLES,
        };
        return combineGrants(notes, offerGrant(roots));
      }
      const { readsPrompts, transcriptsGrant } = await import("./extract_grants.ts");
      const client = findClient(input.from ?? "");
      const chooses = input.prompts || input.noPrompts;
      const clients = client ? [client] : input.prompts ? CLIENTS : [];
      const transcripts = transcriptsGrant(call, clients, namedPaths(call, "path"));
      return {
        ...transcripts,
        needsProject: true,
        read: [
          promptChoicePath(roots),
          ...input.prompts || readsPrompts(roots) ? instructionPaths(roots) : [],
        ],
        write: chooses || readsPrompts(roots) ? [learningDir(roots, "project")] : captureFolders(roots),
        writeFiles: chooses ? [promptChoicePath(roots)] : [],
        env: [...transcripts.env, ...input.prompts ? AGENT_MARKERS : []],
      };
    },
    load: async () => (await import("./import.ts")).importCommand,
  }),
  command({
    name: "learn extract",
    brief: "Find candidate lessons in what was observed",
    details: "Deletes observation files older than 30 days first. Running it twice adds nothing.",
    examples: ["keryx learn extract", "keryx learn extract --domain testing --since 2026-01-01 --json"],
    flags: { domain: { brief: "Only this domain", values: DOMAINS }, since, json },
    grant: async (call) => (await import("./extract_grants.ts")).extractGrant(call),
    load: async () => (await import("./extract.ts")).extractCommand,
  }),
  command({
    name: "learn status",
    brief: "Show whether capture works, and what awaits review",
    examples: ["keryx learn status", "keryx learn status --json"],
    flags: { json },
    grant: ({ roots, input }) =>
      combineGrants({
        needsProject: true,
        read: [...learningDirs(roots), sharedLessonsDir(roots), promptChoicePath(roots)],
        write: captureFolders(roots),
        env: [OFF_SWITCH],
      }, input.json ? {} : readAccess(roots)),
    load: async () => (await import("./status.ts")).status,
  }),
  command({
    name: "learn impact",
    brief: "Show whether each accepted lesson's mistake became rarer",
    examples: ["keryx learn impact", "keryx learn impact --json"],
    flags: { json },
    grant: ({ roots }) => ({ needsProject: true, read: learningDirs(roots) }),
    load: async () => (await import("./impact.ts")).impact,
  }),
  command({
    name: "learn observe",
    brief: "Count today's events, or record one as a client's hook",
    details: "With --hook it reads one payload from standard input, prints nothing and always exits 0. " +
      "KERYX_LEARNING=off switches it off.",
    examples: ["keryx learn observe", "keryx learn observe --hook claude"],
    flags: {
      hook: { brief: "The client whose payload is on standard input", ...clientChoices("hooks") },
      installed,
      json,
    },
    grant: (call) =>
      call.input.hook === undefined
        ? { needsProject: true, read: [observationsDir(call.roots)], env: [OFF_SWITCH] }
        : observeHookGrant(call.roots),
    load: async () => (await import("./observe.ts")).observeCommand,
  }),
];
