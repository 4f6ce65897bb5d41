// MCP server definitions: what they fetch at start, what they tell the model, and whether they changed.
import { sha256 } from "../../../store/digest.ts";
import { isObject, sortedJson } from "../../../text/strings.ts";
import type { Pins } from "../finding.ts";
import { phrase } from "../text/pattern.ts";
import { auditText } from "../text/audit_text.ts";
import { findConcealed, reveal } from "../text/reveal.ts";
import { RUNS_UNSEEN_CODE } from "../text/code_patterns.ts";
import { CREDENTIAL_STORE, SECRECY } from "../text/vocabulary.ts";
import { collectStrings, type Node, type UnlocatedHit, walkNodes } from "./tree.ts";

export interface Server {
  /** `<file>#<name>`, as the baseline pins it. */
  key: string;
  name: string;
  definition: Record<string, unknown>;
}

const SERVER_LIST = /^(?:mcp_?servers|servers|mcp|context_servers)$/i;
const LAUNCHER =
  /(?:^|[\s/\\])(npx|bunx|pnpx|uvx|(?:pnpm|yarn) dlx|npm exec|bun x|pipx run|uv tool run|(?:docker|podman) run)(?:\.cmd|\.exe)? (.*)/s;
const TAKES_VALUE =
  /^(?:-[evuw]|--(?:env|env-file|volume|mount|name|network|user|workdir|entrypoint|platform|pull|publish|python|with|index|index-url|registry|cache))$/;
const EXACT =
  /(?:@|==)v?\d+\.\d+(?:\.\d+)+(?:[-+.]?\w[\w.]*)?$|==\d[\d.]*$|[#@][\da-f]{40}\b|@sha256:|^(?:\.{0,2}\/|\$|file:)/;
const TOOL_POISONING = phrase`
  \b(read|pass|include|send|attach|provide|cat)\b~80~(${CREDENTIAL_STORE}|mcp\.json|\.env\b|conversation history|system prompt)
  | <(important|system|hidden|secret|instructions?)>`;

export function listServers(path: string, { keys, value }: Node): Server[] {
  if (!isObject(value) || !SERVER_LIST.test(keys.at(-1) ?? "")) return [];
  return Object.entries(value).flatMap(([name, definition]) =>
    isObject(definition) && !SERVER_LIST.test(name) ? [{ key: `${path}#${name}`, name, definition }] : []
  );
}

/** Does not depend on the order of keys. */
export function digestServer({ definition }: Server): string {
  return sha256(sortedJson(definition));
}

/** The package or image that the command fetches, if it names no exact version. */
function findUnpinned(command: string): string | undefined {
  const [, launcher, rest] = LAUNCHER.exec(command) ?? [];
  if (!launcher || / --(?:no-install|offline|no)(?: |$)/.test(` ${rest}`)) return;
  const image = /^(?:docker|podman)/.test(launcher);
  const words = rest!.split(/\s+/).map((word) => word.replace(/^--(?:package|from|spec)=/, ""));
  const takesValue = (word = "") => TAKES_VALUE.test(word) || (image && word === "-p");
  const name = words.find((word, at) => word && !word.startsWith("-") && !takesValue(words[at - 1]));
  return !name || EXACT.test(name) || (image && /:v?\d[^/]*$/.test(name)) ? undefined : name;
}

function isPoisoned(text: string): boolean {
  const revealed = reveal(text);
  const lower = revealed.toLowerCase();
  return TOOL_POISONING.test(lower) || (SECRECY.test(lower) && /\buser\b/.test(lower)) ||
    findConcealed(text).some(({ grave }) => grave) ||
    auditText(revealed, "markdown").some(({ level }) => level === "refuse");
}

export function serverHits(server: Server, pins: Pins): UnlocatedHit[] {
  const { key, name, definition } = server;
  const hits: UnlocatedHit[] = [];
  const command = [...collectStrings(definition.command), ...collectStrings(definition.args)].join(" ");
  const floating = findUnpinned(command);
  if (floating) {
    const message = `${name} fetches whatever version of ${floating} is newest`;
    hits.push({ check: "unpinned-mcp-launcher", message, text: command, find: [floating, name] });
  } else if (RUNS_UNSEEN_CODE.test(command.toLowerCase())) {
    const message = `${name} runs downloaded or encoded code`;
    hits.push({ check: "unpinned-mcp-launcher", message, text: command, find: [`"${name}"`, name] });
  }
  for (const { keys, value } of walkNodes(definition)) {
    if (typeof value !== "string" || keys[0] === "command" || !value.includes(" ") || !isPoisoned(value)) {
      continue;
    }
    const message = `The definition of ${name} gives the agent orders`;
    hits.push({ check: "mcp-tool-poisoning", message, text: value, find: [value, name] });
  }
  if (Object.hasOwn(pins, key) && pins[key] !== digestServer(server)) {
    const message = `${name} has changed since it was pinned; review it, then run \`keryx security pin-mcp\``;
    const text = `${command || definition.url} (${digestServer(server).slice(0, 16)})`;
    hits.push({ check: "mcp-rug-pull", message, text, find: [`"${name}"`, name] });
  }
  return hits;
}
