// All that a hook loads of the clients. Their tables stay out, so that a new client hardly adds to its start.
import type { HookCodec } from "./client.ts";
import { claudeHooks } from "./claude/hooks.ts";
import { codexHooks } from "./codex/hooks.ts";
import { copilotHooks } from "./copilot/hooks.ts";
import { cursorHooks } from "./cursor/hooks.ts";
import { geminiHooks } from "./gemini/hooks.ts";
import { opencodeHooks } from "./opencode/hooks.ts";
import { IDS_BY_NAME } from "./hook_tables.ts";

const CODECS = new Map([
  ["claude", claudeHooks],
  ["codex", codexHooks],
  ["gemini-cli", geminiHooks],
  ["github-copilot-agent", copilotHooks],
  ["cursor", cursorHooks],
  ["opencode", opencodeHooks],
]);

/** By id or alias. */
export function findCodec(client: string): HookCodec | undefined {
  return CODECS.get(IDS_BY_NAME[client] ?? "");
}
