import { isConfigPath } from "../../security/audit/kinds.ts";
import { baselineLock, baselinePath, baselinePaths } from "../../store/layout.ts";
import { baselineScope, harnessPaths } from "../../security/audit/paths.ts";
import { AGENT_MARKERS } from "../../security/consent.ts";
import type { Scope } from "../../store/roots.ts";
import { type Call, namedPaths, type Row, type Rows } from "../row.ts";

function changingBaseline({ roots }: Call, scope: Scope): Row {
  return {
    needsProject: scope === "project",
    writeFiles: [baselinePath(roots, scope), baselineLock(roots, scope)],
    env: AGENT_MARKERS,
  };
}

export const rows: Rows = {
  "security check-output": (call) => ({ named: { read: namedPaths(call, "input", "file") } }),
  "security scan": (call) => ({ read: baselinePaths(call.roots), named: { read: namedPaths(call, "path") } }),
  "security audit-harness": (call) => {
    const { roots, input } = call;
    const [root] = namedPaths(call, "root");
    const scope = input.scope === "user" ? "user" : "project";
    const ledger = `${scope === "user" ? roots.user : roots.data}/bundles`;
    const audited = root ? [] : [...harnessPaths(roots, scope), ledger];
    return { read: [...baselinePaths(roots), ...audited], named: { read: root ? [root] : [] } };
  },
  "security allow": (call) => changingBaseline(call, baselineScope(call.roots, call.input.scope)),
  "security pin-mcp": (call) => {
    const scope = call.input.scope === "user" ? "user" : "project";
    return { ...changingBaseline(call, scope), read: harnessPaths(call.roots, scope).filter(isConfigPath) };
  },
};
