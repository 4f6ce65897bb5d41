// The shape that `overview` and `read` answer with, and its cost. Pure.
import { Refusal } from "../../refusal.ts";
import { jsonTokenCost } from "../../text/tokens.ts";
import type { Policy } from "../policy/policy.ts";
import type { ReceiptBody } from "../receipts/chain.ts";
import type { Receipt } from "../schemas.ts";
import type { Entry, Item, Section } from "./item.ts";

export type Form = "full" | "short";

/** What is the same for every draft of one reply. */
export interface Access {
  receiptId: string;
  workspaceId: string;
  title?: string;
  /** Whether the workspace has a flow, shown or not. */
  hasWork?: boolean;
  /** The stores of knowledge that could not be read, such as "project wiki". */
  unreadable?: string[];
  actor: string;
  at: string;
  policy: Policy;
  /** For a tiny budget: the reply leaves out what the caller knows already. */
  terse?: boolean;
  /** For a `read`. */
  itemId?: string;
}

/** The part of an item's text that a `read` returns. */
interface Page {
  content?: string;
  offset?: number;
  totalChars?: number;
  nextOffset?: number;
  warning?: string;
}

export interface Denial {
  reason: string;
  message: string;
  hint?: string;
}

/** One way to fill a reply, which may or may not fit the budget. */
export interface Draft {
  form: Form;
  shown: readonly { section: Section; entry: Entry }[];
  /** The omitted ids that there is room to list, and how many there are in all. */
  omitted?: { listed: string[]; count: number };
  stale?: boolean;
  page?: Page;
  /** How to get what is not here. */
  more?: string;
  denied?: Denial;
}

export interface Reply extends Page {
  partial: boolean;
  omittedOptional: string[];
  omittedCount?: number;
  unreadable?: string[];
  denied?: Denial;
  more?: string;
  manifest: {
    schemaVersion?: "1.0";
    workspaceId?: string;
    title?: string;
    generatedAt?: string;
    facts: Entry[];
    work: Entry | { state: "unbound" | "omitted" };
    knowHow: Entry[];
    references?: Entry[];
    freshness: "fresh" | "stale" | "partial" | "denied";
  };
  /** The short form only names the receipt. */
  receipt: Receipt | Pick<Receipt, "id" | "decision">;
}

export interface Overflow {
  code: "context_overflow";
  requiredId: string;
}

export function show(item: Item, form: Form): Draft["shown"][number] {
  return { section: item.section, entry: item.entry(form) };
}

export function receiptBody(access: Access, draft: Draft, tokens: number, elapsedMs: number): ReceiptBody {
  const ref = (id: string) => `./ids/${id}`;
  return {
    schemaVersion: "1.0",
    id: access.receiptId,
    workspaceId: access.workspaceId,
    actor: access.actor,
    action: access.itemId === undefined ? "overview" : "resource",
    decision: draft.denied ? "denied" : draft.stale ? "stale" : "allowed",
    recordedAt: access.at,
    cost: { tokens, toolCalls: 1, elapsedMs },
    contextAssembly: {
      traceRef: ref(access.receiptId),
      configurationRevision: "context-operations-v1",
      selected: draft.shown.map(({ entry }) => ref(entry.id)),
      omittedOptional: draft.omitted?.listed.map(ref) ?? [],
    },
    policy: { ref: access.policy.ref, revision: access.policy.revision },
    resourceRef: access.itemId === undefined ? undefined : ref(access.itemId),
  };
}

export function buildReply(access: Access, draft: Draft, receipt: Receipt): Reply {
  const { form, omitted, page, denied } = draft;
  const entries = (wanted: Section) => draft.shown.filter((s) => s.section === wanted).map((s) => s.entry);
  const { terse, workspaceId, title, at } = access;
  const references = entries("references");
  const partial = Boolean(omitted?.count || access.unreadable) || page?.nextOffset !== undefined;
  return {
    partial,
    omittedOptional: omitted?.listed ?? [],
    omittedCount: omitted?.count || undefined,
    unreadable: access.unreadable,
    denied,
    manifest: {
      ...terse ? {} : { schemaVersion: "1.0", workspaceId, title, generatedAt: at },
      facts: entries("facts"),
      work: entries("work")[0] ?? { state: access.hasWork && !denied ? "omitted" : "unbound" },
      knowHow: entries("knowHow"),
      references: references.length > 0 ? references : undefined,
      freshness: denied ? "denied" : draft.stale ? "stale" : partial ? "partial" : "fresh",
    },
    ...page,
    more: terse && !page ? undefined : draft.more,
    receipt: form === "full" ? receipt : { id: receipt.id, decision: receipt.decision },
  };
}

/** Stand-ins that cost as much as the real values can, since those are known only once the reply is. */
const WORST_HASH = "a1".repeat(32);
const WORST_NUMBER = 999_999_999;

export function countReplyTokens(access: Access, draft: Draft): number {
  const body = receiptBody(access, draft, WORST_NUMBER, WORST_NUMBER);
  const integrity = { previousRecordHash: WORST_HASH, recordHash: WORST_HASH };
  return jsonTokenCost(buildReply(access, draft, { ...body, integrity }));
}

export function budgetTooSmall(needed: number): Refusal {
  return new Refusal(
    "budget-too-small",
    `The smallest reply takes about ${needed} tokens`,
    // The ids in the next reply may cost a little more.
    `Allow at least ${needed + 20} with --max-tokens.`,
  );
}
