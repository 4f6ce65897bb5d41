import { join } from "pathe";
import { modelGrant } from "../../agent/providers/settings.ts";
import { BASE_ENV, CLAUDE_ENV } from "../../probe/child_env.ts";
import { demoFolder, parseSettings, type Settings } from "../../probe/settings.ts";
import { baselinePaths } from "../../store/layout.ts";
import { AGENT_MARKERS } from "../../security/consent.ts";
import { orAbsent } from "../../store/runtime.ts";
import { type Call, endpoint, namedPaths, type Row, type Rows } from "../row.ts";

/** A library of skills is often a folder of links, each of which is granted where it leads. */
function userLayer({ userSkills }: Settings): string[] {
  if (!userSkills) return [];
  const links = (orAbsent(() => [...Deno.readDirSync(userSkills)]) ?? []).filter((entry) => entry.isSymlink);
  return [userSkills, ...links.map(({ name }) => join(userSkills, name))];
}

/** `row`, with these parts of the work folder and the user layer added. */
function withWorkdir(call: Call, access: "read" | "write", parts: string[], row: Row = {}): Row {
  const { settings } = parseSettings(call.env, call.roots);
  const isNamed = Boolean(call.env.HOOKPROBE_WORKDIR?.trim());
  const paths = parts.map((part) => join(settings.workdir, part));
  const named = { read: [...row.named?.read ?? [], ...userLayer(settings)], write: [] as string[] };
  if (isNamed) named[access].push(...paths);
  return {
    needsProject: !isNamed,
    ...row,
    ...!isNamed && { [access]: [...row[access] ?? [], ...paths] },
    named,
    env: ["HOOKPROBE_*", ...row.env ?? []],
  };
}

function serve(call: Call): Row {
  const { settings } = parseSettings(call.env, call.roots);
  const claude = settings.runtime === "claude";
  const model = settings.runtime === "builtin" ? modelGrant(call) : undefined;
  const files = [settings.remediationAllowlist, settings.queryAllowlist, settings.replayDir];
  return withWorkdir(call, "write", ["."], {
    read: model?.read,
    named: { read: files.filter((path) => path !== undefined) },
    net: [
      `${settings.host}:${settings.port}`,
      ...endpoint(settings.returnUrl),
      ...endpoint(settings.alarmUrl),
      ...endpoint(model?.url),
    ],
    run: [
      ...claude ? ["claude"] : [],
      ...model ? ["bash"] : [],
      ...settings.remediationAllowlist ? ["env"] : [],
    ],
    env: [
      ...BASE_ENV,
      ...claude ? CLAUDE_ENV : model?.env ?? [],
      ...settings.agentEnv,
      ...settings.remediationEnv,
    ],
  });
}

const SKILLS = ".claude/skills";
const reading = (call: Call) => withWorkdir(call, "read", [SKILLS]);
const writing = (call: Call, row: Row) => withWorkdir(call, "write", [SKILLS, "locks"], row);

export const rows: Rows = {
  "probe serve": serve,
  "probe demo": ({ roots }) => ({ write: [demoFolder(roots)] }),
  "probe runbook list": reading,
  "probe runbook show": reading,
  "probe runbook history": reading,
  "probe runbook restore": (call) => writing(call, { env: AGENT_MARKERS }),
  "probe runbook export": (call) =>
    withWorkdir(call, "read", [SKILLS], {
      needsProject: true,
      read: baselinePaths(call.roots),
      write: [join(call.roots.meta, "skills")],
      env: AGENT_MARKERS,
    }),
  "probe runbook install": (call) =>
    writing(call, { read: baselinePaths(call.roots), named: { read: namedPaths(call, "archive") } }),
};
