// The operator's list of MCP servers, and of the tools that may be called on each.
// The launcher reads it for the grant, so it is checked without zod.
import { dirname, resolve } from "pathe";
import { errorMessage } from "../../refusal.ts";
import { parseLooseJson } from "../../store/config.ts";
import type { Env } from "../../store/host.ts";
import { isWithin } from "../../store/paths.ts";
import type { System } from "../../store/system.ts";
import { isObject } from "../../text/strings.ts";
import type { Settings } from "../settings.ts";
import { mayBeKey, SECRET_NAME } from "../url_credentials.ts";

const MAX_LIST_BYTES = 1 << 20;
const VARIABLE = /\$\{(\w+)\}/g;
const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/]+)@/;

export interface McpServer {
  name: string;
  /** The only ones that are offered. */
  tools: string[];
  /** A server has either a command or a URL. */
  command?: string;
  args: string[];
  env: Record<string, string>;
  /** The list's folder. In the work folder, `npx` and its like would find what a clone has put there. */
  cwd: string;
  url?: string;
  headers: Record<string, string>;
  secrets: string[];
}

export interface McpList {
  servers: McpServer[];
  /** Why a server, or the whole list, is left out. */
  problems: string[];
  /** The environment variables that it uses. */
  variables: string[];
}

const isWords = (value: unknown): value is string[] =>
  Array.isArray(value) && value.every((item) => typeof item === "string");

function check(holds: unknown, otherwise: string): asserts holds {
  if (!holds) throw new Error(otherwise);
}

function parseServer(name: string, given: unknown, cwd: string, env: Env, variables: string[]): McpServer {
  const isName = /^[A-Za-z\d]+([_-][A-Za-z\d]+)*$/.test(name) && name.length <= 24;
  check(isName, "its name must be up to 24 letters and digits, with single - or _ between them");
  check(isObject(given), "it must be an object");
  const { type, command = "", url = "", args = [], tools } = given;
  check(
    isWords(tools) && tools.length > 0 && !tools.some((tool) => tool.includes("*")),
    'name each tool that may be called, as in "tools": ["search"]',
  );
  check(type !== "sse", "the older SSE transport is not supported. Give the server's streamable HTTP url");
  check(
    typeof command === "string" && typeof url === "string" && !command !== !url,
    "give it either a command or a url",
  );
  check(isWords(args), "args must be a list of strings");
  check(
    ![command, ...args].some((word) => word.match(VARIABLE) || URL_PASSWORD.test(word)),
    "any program can see a command's arguments, so pass variables and passwords in env",
  );

  const secrets: string[] = [];
  function expand(key: string, text: string): string {
    const secret = SECRET_NAME.test(key) ? text : URL_PASSWORD.exec(text)?.[1];
    check(
      !secret || secret.match(VARIABLE),
      `the agent can read this file, so write the secret in ${key} as \${VARIABLE}`,
    );
    const expanded = text.replace(VARIABLE, (_, variable: string) => {
      variables.push(variable);
      const value = env[variable]?.trim();
      check(value, `${variable} is not set`);
      if (SECRET_NAME.test(key) || SECRET_NAME.test(variable) || mayBeKey(value)) secrets.push(value);
      return value;
    });
    secrets.push(URL_PASSWORD.exec(expanded)?.[1] ?? "");
    return expanded;
  }
  function expandAll(field: string, record: unknown = {}): Record<string, string> {
    check(isObject(record), `${field} must be an object`);
    return Object.fromEntries(Object.entries(record).map(([key, text]) => [key, expand(key, String(text))]));
  }
  const address = expand("url", url);
  check(
    !url || (/^https?:\/\//i.test(address) && URL.canParse(address)),
    "its url must be an http or https URL",
  );
  return {
    name,
    tools: [...new Set(tools)],
    command: /[\\/]/.test(command) ? resolve(cwd, command) : command || undefined,
    args,
    env: expandAll("env", given.env),
    cwd,
    url: address || undefined,
    headers: expandAll("headers", given.headers),
    secrets,
  };
}

function readEntries(
  { mcpConfig, workdir, isWorkdirNamed }: Settings,
  system: System,
): Record<string, unknown> {
  if (!mcpConfig) return {};
  // It starts programs and opens hosts, so unlike an instruction file it cannot be taken over with `keryx trust`.
  check(
    isWorkdirNamed || ![mcpConfig, system.locate(mcpConfig)].some((path) => isWithin(workdir, path)),
    `${mcpConfig} is in the project's work folder, which a clone can fill. Keep it elsewhere`,
  );
  const text = system.readText(mcpConfig, MAX_LIST_BYTES);
  check(text !== undefined, `${mcpConfig} does not exist`);
  const { value, error } = parseLooseJson(text);
  check(!error, `${mcpConfig} is not JSON: ${error}`);
  check(isObject(value) && isObject(value.mcpServers), `${mcpConfig} has no "mcpServers" object`);
  return value.mcpServers;
}

/** Read at every use, like the allowlists. A fault leaves servers out, and does not stop alerts from being served. */
export function readMcpList(settings: Settings, { system, env }: { system: System; env: Env }): McpList {
  const list: McpList = { servers: [], problems: [], variables: [] };
  function noteProblem(what: string, read: () => void): void {
    try {
      read();
    } catch (error) {
      list.problems.push(`${what}: ${errorMessage(error)}.`);
    }
  }
  noteProblem("HOOKPROBE_MCP_CONFIG is not used", () => {
    for (const [name, given] of Object.entries(readEntries(settings, system))) {
      noteProblem(
        `The MCP server ${name} is not used`,
        () => list.servers.push(parseServer(name, given, dirname(settings.mcpConfig!), env, list.variables)),
      );
    }
  });
  return list;
}
