// The drafts that do not come from the signals over observations: review comments, health reports, the model.
import type { Draft } from "../../learn/candidates/draft.ts";
import type { DraftSource } from "../../learn/extract.ts";
import { healthRegressionDrafts } from "../../learn/health/signal.ts";
import { modelExtractorEnabled } from "../../learn/model/config.ts";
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
  return modelDrafts(
    context,
    (question) => {
      context.out.note(`Asking ${settings.model} at ${new URL(settings.baseUrl).host} for lessons…`);
      return complete(settings, question);
    },
    window,
    skip,
  );
}

/** A source that fails gives a warning and no drafts, so that the other sources still run. */
export function otherSources(context: Context, window: Window, warn: (why: Refusal) => void): DraftSource[] {
  return [
    () => reviewerCommentDrafts(context, window.since, warn),
    () => healthRegressionDrafts(context, window.since, warn),
    (found: readonly Draft[]) => fromModel(context, { ...window, found }, warn),
  ].map((source) => async (found) => {
    try {
      return await source(found);
    } catch (error) {
      toRefusals(error).forEach(warn);
      return [];
    }
  });
}
