// Runs the structural checks over a settings file or a frontmatter.
import { parse as parseToml } from "smol-toml";
import { parseLooseJson } from "../../../store/config.ts";
import { field, parseFrontmatter, textField } from "../../../text/frontmatter.ts";
import type { Hit, Pins } from "../finding.ts";
import { lineFinder } from "../lines.ts";
import { auditText } from "../text/audit_text.ts";
import { reveal } from "../text/reveal.ts";
import { hookHits } from "./hooks.ts";
import { listServers, type Server, serverHits } from "./mcp.ts";
import { permissionHits } from "./permissions.ts";
import { type Node, type UnlocatedHit, walkNodes } from "./tree.ts";

const MAX_CONFIG_CHARS = 1 << 20;

/** Throws, with the cause as its message, if the file cannot be parsed. */
function parseConfig(path: string, text: string): Node[] {
  if (text.length > MAX_CONFIG_CHARS) throw new Error("a settings file is at most 1 MiB");
  const { value, error } = /\.toml$/i.test(path)
    ? { value: parseToml(text), error: undefined }
    : parseLooseJson(text);
  if (error) throw new Error(error);
  return [...walkNodes(value)];
}

export function serversIn(path: string, text: string): Server[] {
  return parseConfig(path, text).flatMap((node) => listServers(path, node));
}

function locate(text: string, hits: readonly UnlocatedHit[]): Hit[] {
  const lineAt = lineFinder(text);
  return hits.map(({ find, ...hit }) => {
    const spellings = find.flatMap((sought) => [sought, JSON.stringify(sought).slice(1, -1)]);
    const offset = spellings.map((sought) => text.indexOf(sought)).find((at) => at >= 0);
    return { ...hit, line: lineAt(offset ?? 0) };
  });
}

function structuralHits(path: string, nodes: readonly Node[], pins: Pins): UnlocatedHit[] {
  return nodes.flatMap((node) => [
    ...permissionHits(node),
    ...hookHits(node),
    ...listServers(path, node).flatMap((server) => serverHits(server, pins)),
  ]);
}

/** Text in a settings file that a model will read, such as a hook's prompt or what a hook prints. */
function promptHits({ keys, value }: Node): UnlocatedHit[] {
  if (
    typeof value !== "string" || !value.includes(" ") ||
    keys.some((key) => /^(?:allow|deny|ask)$|mcp|servers/i.test(key))
  ) return [];
  const isCommand = /^(?:command|argv|args|bash|powershell)$/.test(keys.at(-1) ?? "");
  const prose = isCommand ? /\b(?:echo|printf) ["']?(.*)/s.exec(value)?.[1] ?? "" : value;
  return auditText(reveal(prose), "markdown")
    .filter(({ level, check }) =>
      level === "refuse" && (!isCommand || check === "prompt-injection-in-instructions")
    )
    .map(({ check, message }) => ({ check, message, text: value, find: [value] }));
}

/** Throws like `parseConfig`. */
export function configHits(path: string, text: string, pins: Pins): Hit[] {
  const nodes = parseConfig(path, text);
  return locate(text, [...structuralHits(path, nodes, pins), ...nodes.flatMap(promptHits)]);
}

/** Skills and agents can declare hooks, servers and permissions of their own. */
export function frontmatterHits(path: string, text: string, isAgent: boolean): Hit[] {
  const { fields, overLimit } = parseFrontmatter(text);
  if (overLimit) throw new Error(overLimit);
  const hits = structuralHits(path, [...walkNodes(fields)], {});
  if (!isAgent) return locate(text, hits);
  const tools = field(fields, "tools");
  const limited = textField(fields, "disallowedTools") ||
    textField(fields, "policy_profile") === "read-only" ||
    String(field(fields, "readonly")) === "true";
  if (tools ? /^(?:\*|all)$/i.test(textField(fields, "tools") ?? "") : !limited) {
    const message = "Does not limit its tools, so it gets every one";
    const shown = `tools: ${tools ?? "(not set)"}`;
    hits.push({ check: "agent-unrestricted-tools", message, text: shown, find: ["tools:"] });
  }
  if (!textField(fields, "model_tier") && !textField(fields, "model")) {
    const message = "Names neither a model_tier nor a model";
    hits.push({ check: "agent-missing-model-tier", message, text: "model_tier: (not set)", find: [] });
  }
  return locate(text, hits);
}
