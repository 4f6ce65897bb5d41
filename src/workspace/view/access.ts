// `overview` and `read`. Each answer, allowed or denied, leaves a receipt before it is returned.
// Needs read access to the project and both stores, and write access to `context-operations/`.
import { catchRefusal, Refusal } from "../../refusal.ts";
import { redactSecrets } from "../../security/scan.ts";
import type { Host } from "../../store/host.ts";
import { matchId } from "../../store/ids.ts";
import { oneLine } from "../../text/strings.ts";
import { currentSubject, ID, newId } from "../ids.ts";
import { DEFAULT_MAX_ITEMS, DEFAULT_MAX_TOKENS } from "../kinds.ts";
import { findFlow, type Manifest } from "../manifest.ts";
import { activePolicy } from "../policy/readiness.ts";
import type { Reader } from "../ports.ts";
import { appendReceipt } from "../receipts/ledger.ts";
import { openWorkspace } from "../registry.ts";
import { type Budget, fitDenial, fitOverview, fitRead } from "./fit.ts";
import { collectItems } from "./items.ts";
import { rankItems } from "./rank.ts";
import {
  type Access,
  buildReply,
  countReplyTokens,
  type Denial,
  type Draft,
  type Overflow,
  receiptBody,
  type Reply,
} from "./reply.ts";

const TERSE_BELOW = 500;

export interface OverviewRequest extends Partial<Budget> {
  workspaceId: string;
}

export interface ReadRequest extends OverviewRequest {
  itemId: string;
  offset?: number;
}

/** A receipt holds no text that a caller made up. */
function asId(given: string): string {
  return ID.test(given) && redactSecrets(given) === given ? given : "invalid-id";
}

function buildDenial(reason: string, message: string, hint?: string): Denial {
  return { reason, message: oneLine(redactSecrets(message), 300), hint };
}

async function replyWithReceipt(
  host: Host,
  { workspaceId, itemId, maxTokens = DEFAULT_MAX_TOKENS }: OverviewRequest & { itemId?: string },
  fit: (access: Access, workspace: Manifest, maxTokens: number) => Promise<Draft | Overflow>,
): Promise<Reply | Overflow> {
  const started = host.now();
  const access: Access = {
    receiptId: newId("receipt"),
    workspaceId: asId(workspaceId),
    actor: currentSubject(host),
    at: started.toISOString(),
    terse: maxTokens < TERSE_BELOW,
    policy: await activePolicy(host),
    itemId: itemId === undefined ? undefined : asId(itemId),
  };
  const workspace = catchRefusal(() => openWorkspace(host, workspaceId));
  if (!(workspace instanceof Refusal)) {
    access.workspaceId = workspace.id;
    access.title = redactSecrets(workspace.title);
    access.hasWork = findFlow(workspace) !== undefined;
  }
  const draft = workspace instanceof Refusal
    ? fitDenial(access, buildDenial(workspace.reason, workspace.message, workspace.hint), maxTokens)
    : await fit(access, workspace, maxTokens);
  if ("code" in draft) return draft;
  const elapsedMs = Math.max(0, host.now().getTime() - started.getTime());
  const body = receiptBody(access, draft, countReplyTokens(access, draft), elapsedMs);
  return buildReply(access, draft, await appendReceipt(host, body));
}

export function workspaceOverview(
  host: Host,
  reader: Reader,
  request: OverviewRequest,
): Promise<Reply | Overflow> {
  return replyWithReceipt(host, request, async (access, workspace, maxTokens) => {
    const { items, skipped } = await collectItems(host, reader, workspace);
    if (skipped.length > 0) access.unreadable = skipped.map(({ id }) => id);
    const ranked = rankItems(items, access.policy);
    return fitOverview(access, ranked, { maxItems: request.maxItems ?? DEFAULT_MAX_ITEMS, maxTokens });
  });
}

export function readWorkspaceItem(
  host: Host,
  reader: Reader,
  request: ReadRequest,
): Promise<Reply | Overflow> {
  return replyWithReceipt(host, request, async (access, workspace, maxTokens) => {
    const wanted = request.itemId === findFlow(workspace)?.id ? "work" : request.itemId;
    const { items } = await collectItems(host, reader, workspace, wanted);
    // A registered item's id is a number that may have been removed: `fact-1` never means `fact-12`.
    const numbered = /^(fact|knowhow|ref)-/.test(wanted);
    const id = numbered ? wanted : matchId(wanted, items.map(({ id }) => id));
    const item = items.find((item) => item.id === id);
    if (!item) {
      const hint = `See the ids in \`keryx workspace overview ${workspace.id}\`.`;
      throw new Refusal("not_found", `${workspace.id} has no item ${oneLine(request.itemId, 80)}`, hint);
    }
    access.itemId = item.id;
    if (item.withheld) {
      const reason = item.freshness === "denied" ? "invalid_reference" : "guard_denied";
      return fitDenial(access, buildDenial(reason, item.withheld), maxTokens);
    }
    return fitRead(access, item, request.offset ?? 0, { maxItems: request.maxItems ?? 1, maxTokens });
  });
}
