import { operationsDir, policyConfigPath, sessionsDir } from "../../store/layout.ts";
import {
  DECISIONS,
  DEFAULT_MAX_ITEMS,
  DEFAULT_MAX_TOKENS,
  PROPOSAL_KINDS,
  RESOURCE_KINDS,
  ROLES,
} from "../../workspace/kinds.ts";
import { type Command, command, json as asJson } from "../command.ts";
import {
  changeGrant,
  judgedReviewGrant,
  listGrant,
  registerGrant,
  reviewGrant,
  viewGrant,
  withAgentMarkers,
  withTextInput,
} from "./grants.ts";

/** Most of these commands always answer in JSON. */
const json = { kind: "boolean", brief: "Print a refusal as JSON too" } as const;
const workspaceId = { brief: "A workspace's id, or the start of it" };
const proposalId = { brief: "A proposal's id, or the start of it" };
const title = { brief: "What the work is, in up to 160 characters", required: true } as const;
const uri = {
  brief: "A path from the project's root, starting with ./",
  placeholder: "path",
  required: true,
} as const;
const maxTokens = {
  kind: "number",
  brief: "The most that the whole reply may cost",
  default: DEFAULT_MAX_TOKENS,
} as const;
const explain = { kind: "boolean", brief: "Also describe the reply in words, on standard error" } as const;
const words = {
  note: { brief: "What was learned, in one line" },
  text: { brief: "The fuller text, in Markdown" },
  textFile: { brief: "Read the fuller text from this file", placeholder: "file" },
} as const;

const registry = () => import("./registry.ts");
const listing = () => import("./list.ts");
const view = () => import("./view.ts");
const proposals = () => import("./proposals.ts");
const upkeep = () => import("./upkeep.ts");

export const commands: readonly Command[] = [
  command({
    name: "workspace create",
    brief: "Start a workspace for a piece of work",
    examples: ['keryx workspace create --title "Payments retry" --component ./src/payments'],
    flags: { title, component: { brief: "The folder or file that it is about", placeholder: "path" }, json },
    grant: registerGrant,
    load: async () => (await registry()).create,
  }),
  command({
    name: "workspace list",
    brief: "List your workspaces",
    examples: ["keryx workspace list"],
    flags: { includeArchived: { kind: "boolean", brief: "List archived ones too" }, json },
    grant: listGrant,
    load: async () => (await listing()).list,
  }),
  command({
    name: "workspace show",
    brief: "Print a workspace's record",
    examples: ["keryx workspace show workspace-3f"],
    args: { workspaceId },
    flags: { json },
    grant: listGrant,
    load: async () => (await listing()).show,
  }),
  command({
    name: "workspace add-resource",
    brief: "Register a file or folder",
    details:
      "Evidence becomes a Fact; the first flow (a flow.json or a Markdown task list) becomes the Work; " +
      "wiki, memory and skill become Know-how. A wiki page, or a file outside .metaproject/, needs a line " +
      "`Status: accepted`.",
    examples: [
      "keryx workspace add-resource workspace-3f --kind evidence --uri ./src/payments/retry.ts",
      "keryx workspace add-resource workspace-3f --kind flow --uri ./TODO.md --mandatory",
    ],
    args: { workspaceId },
    flags: {
      kind: { brief: "What it is", values: RESOURCE_KINDS, required: true },
      uri,
      revision: { brief: "A sha256 to pin it to, or a label such as a commit" },
      summary: { brief: "One line to show in place of the file's own" },
      mandatory: { kind: "boolean", brief: "Fail an overview that has no room for it" },
      replace: { kind: "boolean", brief: "Register it again as it is now, which makes it fresh" },
      json,
    },
    grant: registerGrant,
    load: async () => (await registry()).add,
  }),
  command({
    name: "workspace remove-resource",
    brief: "Drop a registration; the file stays",
    examples: ["keryx workspace remove-resource workspace-3f --uri ./src/payments/retry.ts"],
    args: { workspaceId },
    flags: { uri, json },
    grant: changeGrant,
    load: async () => (await registry()).remove,
  }),
  command({
    name: "workspace rename",
    brief: "Change a workspace's title",
    examples: ['keryx workspace rename workspace-3f --title "Payment backoff"'],
    args: { workspaceId },
    flags: { title, json },
    grant: changeGrant,
    load: async () => (await registry()).rename,
  }),
  command({
    name: "workspace archive",
    brief: "Close a workspace; it can still be read",
    examples: ["keryx workspace archive workspace-3f"],
    args: { workspaceId },
    flags: { undo: { kind: "boolean", brief: "Make it active again" }, json },
    grant: changeGrant,
    load: async () => (await registry()).archive,
  }),
  command({
    name: "workspace join",
    brief: "Become a member of a teammate's workspace",
    details: "You join as an editor, unless --role says otherwise. Commit the change.",
    examples: ["keryx workspace join workspace-3f", "keryx workspace join workspace-3f --role owner"],
    args: { workspaceId },
    flags: { role: { brief: "With owner, the current owner becomes an editor", values: ROLES }, json },
    grant: (call) => withAgentMarkers(changeGrant(call)),
    load: async () => (await registry()).join,
  }),
  command({
    name: "workspace overview",
    brief: "Get the Facts, Work and Know-how within a budget",
    examples: ["keryx workspace overview workspace-3f --max-items 20 --max-tokens 2000 --explain"],
    args: { workspaceId },
    flags: {
      maxItems: { kind: "number", brief: "The most items to show", default: DEFAULT_MAX_ITEMS },
      maxTokens,
      explain,
      json,
    },
    grant: viewGrant,
    load: async () => (await view()).overview,
  }),
  command({
    name: "workspace read",
    brief: "Get one item's content within a budget",
    examples: [
      "keryx workspace read workspace-3f fact-0",
      "keryx workspace read workspace-3f fact-0 --offset 9120",
    ],
    args: { workspaceId, itemId: { brief: "An id from the overview" } },
    flags: {
      offset: { kind: "number", brief: "Start at this character: the last reply's nextOffset", default: 0 },
      maxItems: { kind: "number", brief: "The most items to show", default: 1 },
      maxTokens,
      explain,
      json,
    },
    grant: viewGrant,
    load: async () => (await view()).read,
  }),
  command({
    name: "workspace propose",
    brief: "Propose what a completed session learned",
    details: "With neither a note nor a text, the session's last answer is the draft.",
    examples: [
      "keryx workspace propose workspace-3f --kind decision --session 7c1e --text-file why.md",
      'keryx workspace propose workspace-3f --kind wiki-update --session 7c1e --note "Retry uses capped backoff"',
    ],
    args: { workspaceId },
    flags: {
      kind: { brief: "What it is", values: PROPOSAL_KINDS, required: true },
      session: { brief: "From `keryx session list`", placeholder: "id", required: true },
      ...words,
      proposalRevision: { brief: "A label for this version of the proposal" },
      json,
    },
    grant: (call) => ({ ...withTextInput(call), read: [sessionsDir(call.roots)] }),
    load: async () => (await proposals()).propose,
  }),
  command({
    name: "workspace list-proposals",
    brief: "List the proposals that wait for review",
    examples: ["keryx workspace list-proposals"],
    args: { workspaceId: { ...workspaceId, optional: true } },
    flags: { all: { kind: "boolean", brief: "List decided ones too" }, json },
    grant: ({ roots }) => ({ needsProject: true, read: [roots.meta] }),
    load: async () => (await import("./list_proposals.ts")).listProposals,
  }),
  command({
    name: "workspace confirm-review",
    brief: "Read a proposal and get the token to accept it",
    details:
      "For a person at a terminal. The token works once, for two minutes, and only for the text shown.\n" +
      "--note and --text replace the proposed text.",
    examples: ["keryx workspace confirm-review workspace-3f proposal-9a --text-file better.md"],
    args: { workspaceId, proposalId },
    flags: {
      acknowledgeSecurity: { kind: "boolean", brief: "State that you have read the security findings" },
      ...words,
      json,
    },
    grant: (call) => withAgentMarkers({ ...withTextInput(call), read: [call.roots.meta] }),
    load: async () => (await proposals()).confirmReview,
  }),
  command({
    name: "workspace review",
    brief: "Accept, reject or dismiss a proposal",
    examples: [
      "keryx workspace review workspace-3f proposal-9a --decision accepted --confirm-token TOKEN --judge",
      'keryx workspace review workspace-3f proposal-9a --decision rejected --reason "Already known"',
    ],
    args: { workspaceId, proposalId },
    flags: {
      decision: { brief: "The outcome", values: DECISIONS, required: true },
      confirmToken: { brief: "From confirm-review; needed to accept", placeholder: "token" },
      reason: { brief: "Why, for the record" },
      idempotencyKey: { brief: "Repeating a key returns the first answer again", placeholder: "key" },
      judge: { kind: "boolean", brief: "Ask the configured model for a note on likely duplicates" },
      json,
    },
    grant: (call) => call.input.judge ? judgedReviewGrant(call) : reviewGrant(call),
    load: async () => (await proposals()).review,
  }),
  command({
    name: "workspace collaboration",
    brief: "Show who did what in a workspace",
    examples: ["keryx workspace collaboration workspace-3f"],
    args: { workspaceId },
    flags: { json },
    grant: listGrant,
    load: async () => (await listing()).collaboration,
  }),
  command({
    name: "workspace catch-up",
    brief: "See what unattended runs left for you",
    examples: ["keryx workspace catch-up", "keryx workspace catch-up --workspace workspace-3f --json"],
    flags: {
      workspace: { brief: "Only this workspace", placeholder: "id" },
      includeLifecycleFlags: {
        brief: "Report knowledge whose module is gone",
        placeholder: "true|false",
        default: "true",
        bare: "true",
      },
      json: asJson,
    },
    grant: ({ roots }) => ({ needsProject: true, read: [roots.project, roots.meta, sessionsDir(roots)] }),
    load: async () => (await import("./catch_up.ts")).catchUp,
  }),
  command({
    name: "workspace receipts verify",
    brief: "Check that no receipt was changed or lost",
    examples: ["keryx workspace receipts verify"],
    flags: { json: asJson },
    grant: ({ roots }) => ({ needsProject: true, read: [operationsDir(roots)] }),
    load: async () => (await upkeep()).verify,
  }),
  command({
    name: "workspace receipts rotate",
    brief: "Set the receipts aside and start a new chain",
    examples: ["keryx workspace receipts rotate"],
    flags: { json: asJson },
    grant: ({ roots }) => withAgentMarkers({ needsProject: true, write: [operationsDir(roots)] }),
    load: async () => (await upkeep()).rotate,
  }),
  command({
    name: "workspace policy-readiness",
    brief: "Check the experimental ranking's pinned files",
    examples: ["keryx workspace policy-readiness"],
    flags: { json },
    grant: ({ roots }) => ({ needsProject: true, read: [roots.project, roots.meta] }),
    load: async () => (await upkeep()).readiness,
  }),
  command({
    name: "workspace policy-rollback",
    brief: "Switch the experimental ranking off",
    examples: ["keryx workspace policy-rollback"],
    flags: { json },
    grant: ({ roots }) => ({ needsProject: true, writeFiles: [policyConfigPath(roots)] }),
    load: async () => (await upkeep()).rollback,
  }),
];
