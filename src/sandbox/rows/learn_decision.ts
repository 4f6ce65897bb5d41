import {
  agentsDir,
  learningDir,
  projectSkillsDir,
  reviewConfigPath,
  reviewerProfilesDir,
  sharedLessonsDir,
  skillProposalsDir,
} from "../../store/layout.ts";
import { type Roots, SCOPES } from "../../store/roots.ts";
import { AGENT_MARKERS } from "../../security/consent.ts";
import type { Call, Row, Rows } from "../row.ts";
import { extractRow } from "./learn_capture.ts";
import { contextHookRow, contextRow } from "./learn_context.ts";

/** Every lesson that a person can list. */
function listing(roots: Roots): string[] {
  return [...contextRow(roots).read, sharedLessonsDir(roots)];
}

/** What the inbox needs, and any accept or reject. */
export function decisionRow(roots: Roots): Required<Pick<Row, "read" | "write" | "env">> {
  return {
    read: listing(roots),
    write: SCOPES.map((scope) => learningDir(roots, scope)),
    env: AGENT_MARKERS,
  };
}

/** A decision that writes only these folders. The user's own lessons can be decided outside a project. */
function deciding({ roots, input }: Call, ...write: string[]): Row {
  return { needsProject: input.scope !== "user", read: listing(roots), write, env: AGENT_MARKERS };
}

/** For a command that copies a lesson into a tracked file, where no reviewer's login may go. */
function copying(call: Call, ...write: string[]): Row {
  return { ...deciding(call, ...write), read: [...listing(call.roots), reviewConfigPath(call.roots)] };
}

function ownFolder({ roots, input }: Call): string {
  return learningDir(roots, input.scope === "user" ? "user" : "project");
}

/** With the user's folder, where the index is. */
function indexing(call: Call): string[] {
  return [ownFolder(call), learningDir(call.roots, "user")];
}

export const rows: Rows = {
  "learn list": (call) => ({ ...deciding(call), env: [] }),
  "learn review": async (call) => {
    const { json, id, scope } = call.input;
    if (json || id !== undefined) return { ...deciding(call), env: [] };
    if (scope === "user") return deciding(call, ownFolder(call));
    const extracting = await extractRow(call);
    return { ...extracting, write: indexing(call), env: [...extracting.env, ...AGENT_MARKERS] };
  },
  "learn accept": (call) => deciding(call, ...indexing(call)),
  "learn reject": (call) => deciding(call, ownFolder(call)),
  "learn retire": (call) => {
    const copies = [projectSkillsDir, reviewerProfilesDir, agentsDir].map((dir) => dir(call.roots));
    return deciding(call, ...indexing(call), ...copies);
  },
  "learn apply": (call) => {
    const { roots, input } = call;
    if (!input.dryRun) {
      return copying(call, ownFolder(call), projectSkillsDir(roots), skillProposalsDir(roots));
    }
    return {
      needsProject: true,
      read: [...listing(roots), reviewConfigPath(roots), projectSkillsDir(roots)],
    };
  },
  "learn share": (call) => copying(call, ...indexing(call), sharedLessonsDir(call.roots)),
  "learn promote": (call) => deciding(call, learningDir(call.roots, "user")),
  "learn graduate": (call) => ({
    needsProject: true,
    read: [reviewConfigPath(call.roots)],
    write: [ownFolder(call)],
  }),
  "learn graduate apply": (call) => copying(call, ownFolder(call), agentsDir(call.roots)),
  "learn prune": ({ roots, input }) => ({
    needsProject: true,
    [input.dryRun ? "read" : "write"]: decisionRow(roots).write,
  }),
  "learn audit": ({ roots }) => contextRow(roots),
  "learn context": ({ roots, input }) => input.json ? contextRow(roots) : contextHookRow(roots),
};
