import { memoryDataDir, memoryDir, memoryProposalsDir } from "../../store/layout.ts";
import { AGENT_MARKERS, agentMarker } from "../../security/consent.ts";
import { type Scope, scopesOf } from "../../store/roots.ts";
import type { Call, Row, Rows } from "../row.ts";

function reading({ roots, input }: Call): Row & { read: string[] } {
  return {
    needsProject: input.scope === "project",
    read: scopesOf(roots, input.scope as Scope | undefined)
      .flatMap((scope) => [memoryDir(roots, scope), memoryDataDir(roots, scope)]),
  };
}

function deciding(call: Call): Row {
  const { needsProject, read } = reading(call);
  return { needsProject, write: read, env: AGENT_MARKERS };
}

export const rows: Rows = {
  "memory new": ({ roots, env, input }) => ({
    needsProject: input.scope === "project",
    write: [(agentMarker(env) ? memoryProposalsDir : memoryDir)(roots, input.scope as Scope)],
    env: AGENT_MARKERS,
  }),
  "memory list": reading,
  "memory show": reading,
  "memory search": reading,
  "memory handoff": reading,
  "memory review": (call) => call.input.json ? reading(call) : deciding(call),
  "memory accept": deciding,
  "memory reject": deciding,
};
