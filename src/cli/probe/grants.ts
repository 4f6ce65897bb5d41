import { join } from "pathe";
import { modelGrant } from "../../agent/providers/settings.ts";
import { BASE_ENV, CLAUDE_ENV } from "../../probe/child_env.ts";
import { demoFolder, parseSettings, type Settings, SKILLS_FOLDER } from "../../probe/settings.ts";
import { readMcpList } from "../../probe/sources/mcp_list.ts";
import { type Call, combineGrants, endpoint, type Grant } from "../../sandbox/grant.ts";
import { tryRealPath } from "../../store/paths.ts";
import { peekList } from "../../store/peek.ts";
import { System } from "../../store/system.ts";

/** A library of skills is often a folder of links, each of which is granted where it leads. */
function userLayer({ userSkills }: Settings): string[] {
  if (!userSkills) return [];
  const links = (peekList(userSkills) ?? []).filter((entry) => entry.kind === "symlink");
  return [userSkills, ...links.map(({ name }) => join(userSkills, name))];
}

/** `grant`, with these parts of the work folder and the user layer added. */
export function withWorkdir(call: Call, access: "read" | "write", parts: string[], grant: Grant = {}): Grant {
  const { settings } = parseSettings(call.env, call.roots);
  const paths = { [access]: parts.map((part) => join(settings.workdir, part)) };
  return combineGrants(
    { env: ["HOOKPROBE_*"] },
    grant,
    { named: { read: userLayer(settings) } },
    settings.isWorkdirNamed ? { named: paths } : { ...paths, needsProject: true },
  );
}

/** The sources' hosts, and the programs and variables that the list of MCP servers names. */
function sourcesGrant(settings: Settings, { env }: Call): Grant {
  const files = settings.mcpConfig ? [settings.mcpConfig] : [];
  const system = new System(files.map((path) => ({ path, real: tryRealPath(path), access: "read" })));
  const { servers, variables } = readMcpList(settings, { system, env });
  return {
    named: { read: files },
    net: [...settings.sources, ...servers].flatMap(({ url }) => endpoint(url)),
    run: servers.flatMap(({ command }) => command ?? []),
    env: variables,
  };
}

export function serveGrant(call: Call): Grant {
  const { settings } = parseSettings(call.env, call.roots);
  const claude = settings.runtime === "claude";
  const model = settings.runtime === "builtin" ? modelGrant(call) : undefined;
  const files = [settings.remediationAllowlist, settings.queryAllowlist, settings.replayDir];
  const own = withWorkdir(call, "write", ["."], {
    read: model?.read,
    named: { read: files.filter((path) => path !== undefined) },
    net: [
      `${settings.host}:${settings.port}`,
      ...endpoint(settings.returnUrl),
      ...endpoint(settings.slackWebhookUrl),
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
  return combineGrants(own, sourcesGrant(settings, call));
}

/** What the service may reach, with a scratch folder in place of the work folder, and no port of its own. */
export function checkGrant(call: Call): Grant {
  const { settings } = parseSettings(call.env, call.roots);
  const grant = serveGrant(call);
  return {
    ...grant,
    needsProject: false,
    write: [demoFolder(call.roots)],
    named: { read: grant.named?.read },
    net: grant.net?.filter((address) => address !== `${settings.host}:${settings.port}`),
  };
}

export const readRunbooksGrant = (call: Call) => withWorkdir(call, "read", [SKILLS_FOLDER]);
export const writeRunbooksGrant = (call: Call, grant: Grant) =>
  withWorkdir(call, "write", [SKILLS_FOLDER, "locks"], grant);
