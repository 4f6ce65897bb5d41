// The lines that close a turn and a session.
import type { Meter } from "../../agent/loop/meter.ts";
import type { WrapUp } from "../../agent/run/handover.ts";
import type { Ending, Run } from "../../agent/run/run.ts";
import { count } from "../../text/strings.ts";
import { columns, escapeForeign, green, wrapForeign } from "../../terminal/output.ts";
import type { TerminalView } from "./view.ts";

export const CATCH_UP = "`keryx workspace catch-up`";

function formatTokens(tokens: number): string {
  if (tokens < 1000) return `${tokens}`;
  return tokens < 1e6 ? `${(tokens / 1e3).toFixed(1)}k` : `${(tokens / 1e6).toFixed(2)}M`;
}

function formatDollars(cost: number): string {
  return `$${cost.toFixed(cost < 0.1 ? 4 : 2)}`;
}

function contextUsed(meter: Meter, run: Run): string {
  return `${Math.round(100 * run.conversation.tokens / meter.contextWindow)}%`;
}

export function totalsLine(meter: Meter, run: Run): string {
  const { usage: { input, output, cacheRead, cacheWrite }, costUsd } = meter;
  const tokens = `${formatTokens(input + cacheRead + cacheWrite)} tokens in, ${formatTokens(output)} out`;
  return [
    meter.estimated ? `about ${tokens}` : tokens,
    ...costUsd === undefined ? [] : [formatDollars(costUsd)],
    `context ${contextUsed(meter, run)}`,
  ].join(" · ");
}

export function costTable(meter: Meter, run: Run): string {
  const { usage, costUsd, modelName, requests, contextWindow } = meter;
  return columns([
    ["Model", `${escapeForeign(modelName)}, ${count(requests, "request")}`],
    ["Input", `${usage.input} tokens; cache: ${usage.cacheRead} read, ${usage.cacheWrite} written`],
    ["Output", `${usage.output} tokens`],
    ...meter.estimated ? [["", "estimated: the server does not count tokens"]] : [],
    ["Cost", costUsd === undefined ? "not known; set price in ~/.keryx/model.json" : formatDollars(costUsd)],
    ["Context", `${contextUsed(meter, run)} of ${contextWindow} tokens`],
  ], "  ");
}

/** `how` is the way to review from where the person is. */
export function showWrapUps(view: TerminalView, wrapUps: readonly WrapUp[], how = "/review"): void {
  for (const { kind, proposalId, error } of wrapUps) {
    if (proposalId) view.say(wrapForeign(`Proposed ${proposalId} (${kind}). See ${how}.`, view.width), green);
    else if (error) view.notice(`The wrap-up (${kind}) was not proposed: ${error}.`);
    else view.notice(`No workspace is bound, so the wrap-up (${kind}) waits in ${CATCH_UP}.`);
  }
}

export function showEnding(view: TerminalView, ending: Ending): void {
  view.gap();
  if (ending.status === "completed") showWrapUps(view, ending.wrapUps);
  else if (ending.status === "interrupted") view.notice("Stopped.");
  else if (ending.status === "blocked") view.notice(`${ending.blocked.message}. Say "continue" to go on.`);
  else view.refusal(ending.refusal);
}
