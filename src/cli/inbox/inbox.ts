import { countWaiting, findWaiting } from "../../app/review/waiting.ts";
import { countUnreadEvents } from "../../learn/status.ts";
import { Refusal } from "../../refusal.ts";
import { isPerson } from "../../security/consent.ts";
import type { Scope } from "../../store/roots.ts";
import { bold, wrap } from "../../terminal/output.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { renewReferences } from "../learn/delivery.ts";
import { hiddenNotice, skippedNotice, unreadNotice } from "../learn/notices.ts";
import { listItems, printItems } from "./list.ts";

export interface InboxInput {
  scope: Scope | undefined;
  allProjects: boolean;
  json: boolean;
  /** Set by the launcher under `--all-projects`. The run then prints no JSON, and nothing if nothing waits. */
  visit?: { heading: string; isLast: boolean };
}

/** What such a run hands back to the launcher. */
export interface VisitResult {
  /** Whether anything waited, or events are unread. */
  hasWork?: boolean;
  quit?: boolean;
  /** With `--json`. */
  listing?: object;
}

/** What was found earlier can be decided even if the new events cannot be read. Returns why they cannot. */
async function extractFirst(context: Context): Promise<readonly Refusal[]> {
  try {
    await (await import("../learn/extract.ts")).runExtract(context);
    return [];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    return [error];
  }
}

async function openInbox({ scope, json, visit }: InboxInput, context: Context): Promise<VisitResult> {
  const { out, roots } = context;
  const inProject = roots.initialised && scope !== "user";
  const decides = isPerson(context) && !json;
  const failures = decides && inProject ? await extractFirst(context) : [];
  const found = await findWaiting(context, scope);
  const waiting = countWaiting(found);
  const skipped = [...failures, ...found.skipped];
  const unreadEvents = inProject && !decides ? countUnreadEvents(context) : 0;
  if (json) {
    const items = listItems(roots, found);
    const problems = skipped.map(({ reason, message, hint }) => ({ reason, message, hint }));
    return { listing: { items, weak: found.weak.length, unreadEvents, skipped: problems } };
  }
  // Notes what lessons of an earlier release name. With stale lessons, that waits for the answers about them.
  if (decides && inProject && found.stale.length === 0) await renewReferences(context);
  if (visit && waiting + unreadEvents + skipped.length === 0) return {};
  if (visit) out.line(`\n${bold(visit.heading)}`);
  for (const problem of skipped) {
    out.note(wrap(skippedNotice(problem)));
    if (problem.hint) out.note(wrap(problem.hint, "  "));
  }
  let quit = false;
  if (waiting > 0 && decides) {
    ({ quit } = await (await import("./decide.ts")).decideAll(context, found, visit?.isLast === false));
  } else if (waiting > 0) {
    printItems(out, listItems(roots, found));
    const items = count(waiting, "item waits", "items wait");
    out.line(`\n${items}. A person decides with \`keryx inbox\`, in their own terminal.`);
  } else if (unreadEvents === 0 && !visit) {
    out.line(
      inProject || scope
        ? "Nothing waits."
        : "No project here, and nothing of your own waits. Try `keryx inbox --all-projects`.",
    );
  }
  if (unreadEvents > 0) out.line(unreadNotice(unreadEvents, "inbox"));
  if (found.weak.length > 0) out.line(hiddenNotice(found.weak));
  return { hasWork: waiting + unreadEvents > 0, quit };
}

export async function inbox(input: InboxInput, context: Context): Promise<void> {
  const result = await openInbox(input, context);
  if (input.visit) context.handBack(result);
  else if (input.json) context.out.json({ ok: true, ...result.listing });
}
