// The part of `learn import` and `learn extract` that reads the person's prompts.
import { CLIENTS } from "../../clients/registry.ts";
import { isFromPrompts } from "../../knowledge/own_words.ts";
import { expireCandidates } from "../../learn/candidates/expire.ts";
import { settleAgingTime } from "../../learn/clock.ts";
import { mergeDrafts } from "../../learn/candidates/merge.ts";
import { enablePrompts, promptsEnabled } from "../../learn/prompts/choice.ts";
import { disablePrompts } from "../../learn/prompts/disable.ts";
import { type PromptFindings, type PromptSource, readPrompts } from "../../learn/prompts/read.ts";
import type { Refusal } from "../../refusal.ts";
import { agentMarker } from "../../security/consent.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";

export const ALL_HISTORIES = CLIENTS.flatMap(({ history }) => history ?? []);

export interface PromptsReport {
  /** Whether later runs read prompts too. */
  enabled: boolean;
  read: number;
  /** Candidates. */
  created: number;
  deleted: number;
}

/** For an extract. Nothing unless the person has opted in. */
export async function readNewPrompts(
  context: Context,
  since: string | undefined,
  warn: (why: Refusal) => void,
): Promise<PromptFindings | undefined> {
  // Other candidates wait for `learn prune`, but a person's sentence must not outlast its time.
  await expireCandidates(context, "project", settleAgingTime(context).agedAt, false, isFromPrompts);
  if (promptsEnabled(context)) return await readPrompts(context, { histories: ALL_HISTORIES, since }, warn);
}

export async function optOut(context: Context): Promise<PromptsReport> {
  return { enabled: false, read: 0, created: 0, deleted: await disablePrompts(context) };
}

/** It writes the candidates itself, since an extract may not read a named path, nor prompts that an agent asked for. */
export async function importPrompts(
  context: Context,
  source: PromptSource & { optIn: boolean },
  skip: (why: Refusal) => void,
): Promise<PromptsReport> {
  const found = await readPrompts(context, { ...source, reread: true }, skip);
  if (source.optIn && !agentMarker(context.env)) enablePrompts(context);
  // Ageing is left to an extract, which checks the clock first.
  const { created } = await mergeDrafts(context, found.drafts, new Date(0));
  const enabled = promptsEnabled(context);
  if (enabled) found.saveTraces();
  return { enabled, read: found.prompts, created: created.length, deleted: 0 };
}

export function describePrompts(
  { enabled, read, created, deleted }: PromptsReport,
  optedOut: boolean,
): string {
  if (optedOut) {
    const candidates = count(deleted, "undecided candidate");
    return `keryx no longer reads your prompts here. Deleted ${candidates} that quoted them.`;
  }
  const scope = enabled
    ? "keryx will read new ones too, until `keryx learn import --no-prompts`."
    : "From an agent's shell, --prompts holds for this run only.";
  return `Read ${count(read, "prompt")}, and kept ${count(created, "sentence")} as candidates. ${scope}`;
}
