import { TEAM_FILES } from "../../clients/reading.ts";
import { clientChoices } from "../../clients/registry.ts";
import { contextGrant, contextHookGrant, guardHookGrant } from "../../hooks/grants.ts";
import { sessionInstructionPaths } from "../../hooks/instructions.ts";
import { publishAccess } from "../../integrations/access.ts";
import { filtersAccess } from "../../integrations/filter_access.ts";
import { DOMAINS, STATUSES } from "../../knowledge/lesson_text.ts";
import { staleCheckAccess } from "../../learn/references/access.ts";
import { type Call, combineGrants } from "../../sandbox/grant.ts";
import {
  agentsDir,
  learningDir,
  learningDirs,
  projectSkillsDir,
  reviewConfigPath,
  sharedLessonsDir,
  skillProposalsDir,
} from "../../store/layout.ts";
import { type Scope, SCOPES, selectScopes } from "../../store/roots.ts";
import { type Command, command, dryRun, installed, json } from "../command.ts";
import { captureCommands } from "./capture_commands.ts";
import {
  acceptGrant,
  copyGrant,
  deliveryGrant,
  lessonDecisionGrant,
  lessonPaths,
  listGrant,
  projectReviewGrant,
  replayPaths,
  withdrawalGrant,
} from "./grants.ts";
import { guardFlags } from "./guard_flags.ts";

const id = { brief: "The lesson's id, a unique start of it, or the 8 characters that end it" } as const;
const ids = { ...id, optional: true, variadic: true } as const;
const scope = {
  brief: "The project's lessons, or your own for all projects",
  values: SCOPES,
  default: "project",
} as const;
const anyScope = { brief: "Only this scope", values: SCOPES } as const;
const firstScope = { ...anyScope, brief: "Only this scope (default: the project's, then your own)" } as const;
const status = { brief: "Only this status", values: STATUSES } as const;
const domain = { brief: "Only this domain", values: DOMAINS } as const;
const NEEDS_PERSON = "Needs a terminal outside any agent. No flag turns that off.";

type ScopedCall = Call<{ scope: Scope | undefined }>;

/** A project's grant covers the user's lessons too. */
function widestScope({ roots, input }: ScopedCall): Scope {
  return selectScopes(roots, input.scope)[0]!;
}

const readGrant = (call: ScopedCall) => listGrant(call.roots, widestScope(call));
const pinGrant = (call: ScopedCall) => deliveryGrant(call.roots, widestScope(call));

export const commands: readonly Command[] = [
  ...captureCommands,
  command({
    name: "learn review",
    brief: "Read the candidates, best first, and decide with one key each",
    details:
      "At a terminal it extracts first and opens the inbox. With an id, --json or a pipe, or in an agent's shell, it only prints.",
    examples: ["keryx learn review", "keryx learn review --all --json", "keryx learn review 1c9e04b7"],
    args: { id: { ...id, optional: true } },
    flags: { scope: anyScope, all: { kind: "boolean", brief: "Include the weak candidates" }, json },
    grant: async ({ roots, env, input: { json, id, scope } }) => {
      if (json || id !== undefined) {
        const listing = { needsProject: scope !== "user", read: replayPaths(roots) };
        return id === undefined && scope !== "user"
          ? combineGrants(listing, staleCheckAccess(roots))
          : listing;
      }
      if (scope === "user") return acceptGrant(roots, scope);
      return combineGrants(
        (await import("./extract_grants.ts")).extractGrant({ roots, env }),
        projectReviewGrant(roots),
        filtersAccess(roots, scope),
      );
    },
    load: async () => (await import("./review.ts")).review,
  }),
  command({
    name: "learn list",
    brief: "List lessons of any status",
    examples: ["keryx learn list", "keryx learn list --status accepted --json"],
    flags: { status, domain, scope: anyScope, json },
    grant: ({ roots, input }) => listGrant(roots, input.scope),
    load: async () => (await import("./list.ts")).list,
  }),
  command({
    name: "learn accept",
    brief: "Accept a candidate, so that agents get it",
    details: `Shows the lesson and asks once.\n${NEEDS_PERSON}`,
    examples: [
      "keryx learn accept 1c9e04b7",
      "keryx learn accept 1c9e04b7 --scope user",
      "keryx learn accept 1c9e04b7 --refresh",
    ],
    args: { id },
    flags: {
      scope,
      refresh: { kind: "boolean", brief: "Only update this project's confidence in the promotion index" },
    },
    grant: ({ roots, input }) => acceptGrant(roots, input.scope),
    load: async () => (await import("./decide.ts")).accept,
  }),
  command({
    name: "remember",
    brief: "Teach your agents something, in one sentence",
    details: "Shows the lesson and asks once. In an agent's shell, without a terminal or with --json, " +
      "it only leaves a candidate for a person to accept.",
    examples: [
      'keryx remember "Use pnpm, never npm."',
      'keryx remember "Add -race." --when "running the Go tests"',
      'keryx remember "Never edit generated code." --path "gen/**" --mode block',
      'keryx remember "Answer in British English." --scope user',
    ],
    args: { text: { brief: "What to do, in up to 400 characters", variadic: true } },
    flags: {
      when: { brief: "When it applies (default: always)", placeholder: "situation" },
      ...guardFlags,
      scope,
      json,
    },
    grant: ({ roots, input }) => acceptGrant(roots, input.scope, [input.when, ...input.text].join(" ")),
    load: async () => (await import("./remember.ts")).remember,
  }),
  command({
    name: "learn reject",
    brief: "Reject a candidate, so that it is not proposed again",
    details: NEEDS_PERSON,
    examples: ["keryx learn reject 1c9e04b7"],
    args: { id },
    flags: { scope },
    grant: ({ roots, input }) => lessonDecisionGrant(roots, input.scope, learningDir(roots, input.scope)),
    load: async () => (await import("./decide.ts")).reject,
  }),
  command({
    name: "learn retire",
    brief: "Withdraw an accepted lesson",
    details:
      `Also takes it out of this project's skills, reviewer profiles, agents and managed blocks.\n${NEEDS_PERSON}`,
    examples: ["keryx learn retire 1c9e04b7"],
    args: { id },
    flags: { scope },
    grant: ({ roots, input }) => withdrawalGrant(roots, input.scope),
    load: async () => (await import("./decide.ts")).retire,
  }),
  command({
    name: "learn context",
    brief: "Print the accepted lessons as an agent gets them",
    examples: ["keryx learn context", "keryx learn context --hook claude"],
    flags: {
      hook: { brief: "Answer this client's SessionStart hook; always exits 0", ...clientChoices("hooks") },
      installed,
      json,
    },
    grant: ({ roots, input }) =>
      input.json ? contextGrant(roots) : combineGrants(contextHookGrant(roots, input.hook !== undefined), {
        read: sessionInstructionPaths(roots, input.hook),
      }),
    load: async () => (await import("./context.ts")).showContext,
  }),
  command({
    name: "learn guard",
    brief: "List the lessons that have a condition, or check a call as a client's hook",
    details:
      "With --hook it reads one payload from standard input, may deny the call or add a lesson to its " +
      "result, and always exits 0. It never approves or rewrites a call.",
    examples: ["keryx learn guard", "keryx learn guard --hook claude"],
    flags: {
      hook: { brief: "The client whose payload is on standard input", ...clientChoices("hooks") },
      installed,
      json,
    },
    grant: ({ roots, input }) => input.hook === undefined ? contextGrant(roots) : guardHookGrant(roots),
    load: async () => (await import("./guard.ts")).listGuards,
  }),
  command({
    name: "learn replay",
    brief: "Count the past calls that each lesson would have stopped, or hindered",
    details:
      "Runs the conditions of accepted and waiting lessons against the stored observations. It changes nothing.",
    examples: ["keryx learn replay", "keryx learn replay 1c9e04b7 --json"],
    args: { id: { ...id, optional: true } },
    flags: { json },
    grant: ({ roots }) => ({ needsProject: true, read: replayPaths(roots) }),
    load: async () => (await import("./replay.ts")).replay,
  }),
  command({
    name: "learn apply",
    brief: "Add an accepted lesson to a project skill",
    details: "Creates the skill if it is missing. Refused in an agent's shell.",
    examples: ["keryx learn apply 1c9e04b7 --skill api/testing"],
    args: { id },
    flags: {
      skill: { brief: "The skill under project-skills/", placeholder: "module/name", required: true },
      dryRun,
      json,
    },
    grant: ({ roots, input }) => {
      const skills = projectSkillsDir(roots);
      return input.dryRun
        ? { needsProject: true, read: [...lessonPaths(roots), reviewConfigPath(roots), skills] }
        : copyGrant(roots, learningDir(roots, "project"), skills, skillProposalsDir(roots));
    },
    load: async () => (await import("./apply.ts")).apply,
  }),
  command({
    name: "learn share",
    brief: "Offer accepted lessons to teammates who have keryx, through git",
    details: `Writes each, without its evidence, to .metaproject/lessons/.\n${NEEDS_PERSON}`,
    examples: ["keryx learn share 1c9e04b7", "keryx learn share --all"],
    args: { ids },
    flags: { all: { kind: "boolean", brief: "Every accepted project lesson; shows them and asks once" } },
    grant: ({ roots }) => copyGrant(roots, ...learningDirs(roots), sharedLessonsDir(roots)),
    load: async () => (await import("./share.ts")).share,
  }),
  command({
    name: "learn publish",
    brief: "Write accepted lessons into AGENTS.md, for agents without keryx",
    details: "Without ids: every accepted project lesson. It also updates or removes the lines that you " +
      `published before, and keeps everyone else's. Shows the change and asks once.\n${NEEDS_PERSON}`,
    examples: [
      "keryx learn publish",
      "keryx learn publish --dry-run",
      "keryx learn publish 1c9e04b7 --to AGENTS.md,GEMINI.md",
    ],
    args: { ids },
    flags: {
      to: {
        kind: "list",
        placeholder: "files",
        brief: "Keep the block in exactly these files",
        values: TEAM_FILES,
      },
      dryRun,
      json: { ...json, brief: "Print the change as JSON, and write nothing" },
    },
    grant: ({ roots, input }) => {
      const { read, write, writeFiles, find } = publishAccess(roots);
      return combineGrants(
        copyGrant(roots),
        input.dryRun || input.json
          ? { read: [...read, ...write, ...writeFiles] }
          : { read, write: [...write, learningDir(roots, "project")], writeFiles, find },
      );
    },
    load: async () => (await import("./publish.ts")).publish,
  }),
  command({
    name: "learn promote",
    brief: "Propose a lesson of several projects for all your projects",
    details: `Two projects must have accepted it at confidence 0.8 or more.\n${NEEDS_PERSON}`,
    examples: ["keryx learn promote 1c9e04b7"],
    args: { id },
    grant: ({ roots }) => lessonDecisionGrant(roots, "project", learningDir(roots, "user")),
    load: async () => (await import("./decide.ts")).promote,
  }),
  command({
    name: "learn graduate",
    brief: "Propose an agent, a skill or a rule for each group of accepted lessons",
    details: "It writes only proposals. `keryx learn graduate apply` then writes an agent.",
    examples: ["keryx learn graduate", "keryx learn graduate --domain testing --json"],
    flags: { domain, json },
    grant: ({ roots }) => ({
      needsProject: true,
      read: [reviewConfigPath(roots)],
      write: [learningDir(roots, "project")],
    }),
    load: async () => (await import("./graduate.ts")).propose,
  }),
  command({
    name: "learn graduate apply",
    brief: "Write the agent that a graduation proposes",
    details: NEEDS_PERSON,
    examples: ["keryx learn graduate apply grad-agent-3f2a9c41d07e"],
    args: { proposalId: { brief: "The proposal's id, or a unique start of it" } },
    grant: ({ roots }) => copyGrant(roots, learningDir(roots, "project"), agentsDir(roots)),
    load: async () => (await import("./graduate.ts")).apply,
  }),
  command({
    name: "learn prune",
    brief: "Delete observations and expire candidates that are over 30 days old",
    examples: ["keryx learn prune", "keryx learn prune --dry-run --json"],
    flags: { dryRun, json },
    grant: ({ roots, input }) => ({
      needsProject: true,
      [input.dryRun ? "read" : "write"]: learningDirs(roots),
    }),
    load: async () => (await import("./prune.ts")).prune,
  }),
  command({
    name: "learn audit",
    brief: "Check that a person decided on every accepted lesson",
    details: "Exits 1 if a record has no accept decision, was edited since, or is damaged.",
    examples: ["keryx learn audit", "keryx learn audit --json"],
    flags: { json },
    grant: ({ roots }) => contextGrant(roots),
    load: async () => (await import("./audit.ts")).audit,
  }),
  command({
    name: "learn show",
    brief: "Show a lesson with all its evidence, and whether agents get it",
    examples: ["keryx learn show 1c9e04b7"],
    args: { id },
    flags: { scope: firstScope, json },
    grant: readGrant,
    load: async () => (await import("./show.ts")).show,
  }),
  command({
    name: "learn search",
    brief: "Find lessons by their words, best match first",
    examples: ["keryx learn search integration tests", "keryx learn search pnpm --status accepted --json"],
    args: { words: { brief: "What to look for", variadic: true } },
    flags: { status, scope: firstScope, json },
    grant: readGrant,
    load: async () => (await import("./list.ts")).search,
  }),
  command({
    name: "learn edit",
    brief: "Reword a lesson, and accept the new wording",
    details:
      `Without a flag it opens a line editor. An empty value takes that part of the condition away. Shows the result and asks once.\n${NEEDS_PERSON}`,
    examples: [
      "keryx learn edit 1c9e04b7",
      "keryx learn edit 1c9e04b7 --action 'Run `make check` first.'",
      "keryx learn edit 1c9e04b7 --command npm --mode stop",
    ],
    args: { id },
    flags: {
      when: { brief: "The new situation", placeholder: "situation" },
      action: { brief: "What to do in it", placeholder: "text" },
      ...guardFlags,
      scope: firstScope,
    },
    grant: (call) =>
      combineGrants(
        acceptGrant(call.roots, widestScope(call), [call.input.when, call.input.action].join(" ")),
        withdrawalGrant(call.roots, widestScope(call)),
      ),
    load: async () => (await import("./edit.ts")).edit,
  }),
  command({
    name: "learn restore",
    brief: "Make a rejected, retired or expired lesson a candidate again",
    details: NEEDS_PERSON,
    examples: ["keryx learn restore 1c9e04b7"],
    args: { id },
    flags: { scope: firstScope },
    grant: (call) => {
      const folders = selectScopes(call.roots, call.input.scope).map((it) => learningDir(call.roots, it));
      return lessonDecisionGrant(call.roots, widestScope(call), ...folders);
    },
    load: async () => (await import("./decide.ts")).restore,
  }),
  command({
    name: "learn pin",
    brief: "Deliver an accepted lesson before all that are not pinned",
    details: NEEDS_PERSON,
    examples: ["keryx learn pin 1c9e04b7"],
    args: { id },
    flags: { scope: firstScope },
    grant: pinGrant,
    load: async () => (await import("./decide.ts")).pin,
  }),
  command({
    name: "learn unpin",
    brief: "Take a lesson's pin away",
    details: NEEDS_PERSON,
    examples: ["keryx learn unpin 1c9e04b7"],
    args: { id },
    flags: { scope: firstScope },
    grant: pinGrant,
    load: async () => (await import("./decide.ts")).unpin,
  }),
];
