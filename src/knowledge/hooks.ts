// `hooks.json`: the hooks that keryx shell runs, in a project and in the user store.
import { join } from "pathe";
import * as z from "zod";
import { readConfig } from "../store/config.ts";
import type { Store } from "../store/host.ts";
import type { RecordFormat } from "../store/records.ts";
import { type Roots, type Scope, scopeRoot } from "../store/roots.ts";

/** The events that the learning observer sees. */
export const OBSERVED_EVENTS = [
  "SessionStart",
  "UserPromptSubmit",
  "PreToolUse",
  "PostToolUse",
  "PostToolUseFailure",
  "Stop",
  "SessionEnd",
] as const;

export const HOOK_EVENTS = [...OBSERVED_EVENTS, "PreCompact", "SubagentStart", "SubagentStop"] as const;
export type HookEvent = typeof HOOK_EVENTS[number];

export const LEARNING_OBSERVER = "keryx.learning-observer";

const hookSchema = z.looseObject({
  id: z.string().min(1),
  matcher: z.string().optional(),
  class: z.enum(["gate", "gate-advisory", "observe", "context"]).optional(),
  command: z.looseObject({
    argv: z.array(z.string()).min(1),
    cwd: z.string().optional(),
    env: z.record(z.string(), z.string()).optional(),
  }).optional(),
  timeoutMs: z.int().min(1).max(60_000).optional(),
  enabled: z.boolean().optional(),
}).refine((hook) => hook.command || hook.id.startsWith("keryx."), {
  message: "a hook needs a command, unless it only switches a built-in `keryx.` hook",
});

export const hooksSchema = z.looseObject({
  schemaVersion: z.string().optional(),
  hooks: z.partialRecord(z.enum(HOOK_EVENTS), z.array(hookSchema)).optional(),
});

type HooksFile = z.infer<typeof hooksSchema>;
export const HOOKS_FORMAT: RecordFormat<HooksFile> = { schema: hooksSchema, corrupt: "hooks-config-invalid" };

export function hooksPath(roots: Roots, scope: Scope): string {
  return join(scopeRoot(roots, scope), "hooks.json");
}

/** A file's entries, with their defaults filled in. */
export function listHooks(file: HooksFile | undefined, scope: Scope) {
  return HOOK_EVENTS.flatMap((event) =>
    (file?.hooks?.[event] ?? []).map((hook) => ({
      id: hook.id,
      scope,
      event,
      /** Which tools it is for; `*` is all. */
      matcher: hook.matcher ?? "*",
      class: hook.class ?? "observe",
      /** Missing where the entry only switches a built-in hook. */
      command: hook.command,
      timeoutMs: hook.timeoutMs ?? 5000,
      enabled: hook.enabled ?? true,
    }))
  );
}

export type Hook = ReturnType<typeof listHooks>[number];

export function readHooks({ system, roots }: Store, scope: Scope): Hook[] {
  return listHooks(readConfig(system, hooksPath(roots, scope), HOOKS_FORMAT), scope);
}

/** A built-in hook is off once any entry, in either scope and under any event, disables it. */
export function builtinEnabled(id: string, hooks: readonly Hook[]): boolean {
  return !hooks.some((hook) => hook.id === id && !hook.enabled);
}
