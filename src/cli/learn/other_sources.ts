// The drafts that do not come from the signals over observations: review comments, health reports, the model.
import type { Draft } from "../../learn/candidates/draft.ts";
import type { DraftSource } from "../../learn/extract.ts";
import { healthRegressionDrafts } from "../../learn/health/signal.ts";
import { modelExtractorEnabled } from "../../learn/model/config.ts";
import type { Ask } from "../../learn/model/signal.ts";
import { reviewerCommentDrafts } from "../../learn/reviews/signal.ts";
import { type Refusal, toRefusals } from "../../refusal.ts";
import type { Context } from "../command.ts";

interface Window {
  since?: string;
  domain?: string;
}

async function fromModel(
  context: Context,
  window: Window & { found: readonly Draft[] },
  skip: (why: Refusal) => void,
): Promise<Draft[]> {
  if (!modelExtractorEnabled(context.system, context.roots)) return [];
  const { requireModel } = await import("../../agent/providers/settings.ts");
  const { complete } = await import("../../agent/providers/complete.ts");
  const { modelDrafts } = await import("../../learn/model/signal.ts");
  const settings = requireModel(context);
  const ask: Ask = (question) => {
    context.out.note(`Asking ${settings.model} at ${new URL(settings.baseUrl).host} for lessons…`);
    return complete(settings, question);
  };
  return modelDrafts(context, ask, window, skip);
}

/** A part of an extract that fails gives a warning and undefined, so that the other parts still run. */
export async function orWarn<T>(
  part: () => T | Promise<T>,
  warn: (why: Refusal) => void,
): Promise<T | undefined> {
  try {
    return await part();
  } catch (error) {
    toRefusals(error).forEach(warn);
  }
}

export function otherSources(context: Context, window: Window, warn: (why: Refusal) => void): DraftSource[] {
  const sources: DraftSource[] = [
    () => reviewerCommentDrafts(context, window.since, warn),
    () => healthRegressionDrafts(context, window.since, warn),
    (found) => fromModel(context, { ...window, found }, warn),
  ];
  return sources.map((source) => async (found) => await orWarn(() => source(found), warn) ?? []);
}
