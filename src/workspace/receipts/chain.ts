// Seals receipts and checks their chain. Pure. A receipt says who was shown which items, by ids and counts only.
import * as z from "zod";
import { sha256 } from "../../store/digest.ts";
import { tryParseJson } from "../../store/jsonl.ts";
import { encode } from "../../text/strings.ts";
import { type Receipt, receiptSchema } from "../schemas.ts";

export type ReceiptBody = Omit<Receipt, "integrity">;

/** The hash covers the body, with its keys in their stored order, and the hash before it. */
export function sealReceipt(body: ReceiptBody, previousRecordHash: string): Receipt {
  const recordHash = sha256(JSON.stringify({ ...body, integrity: { previousRecordHash } }));
  return { ...body, integrity: { previousRecordHash, recordHash } };
}

/** Where a ledger ends. */
export interface Head {
  recordCount: number;
  headHash: string;
  ledgerBytes: number;
  /** Where its last line starts. */
  tailOffset: number;
}

export const EMPTY: Head = { recordCount: 0, headHash: "GENESIS", ledgerBytes: 0, tailOffset: 0 };

const CAUSES = {
  "malformed-json": "is not JSON",
  "invalid-record-shape": "is not a receipt",
  "record-hash-mismatch": "was edited",
  "duplicate-record-hash": "repeats the line before it",
  "predecessor-mismatch": "does not follow the line before it: a line was removed, added or moved",
  "unterminated-record": "is cut short",
  "truncated-ledger": "is missing: the end of the ledger was cut off",
  "checkpoint-mismatch": "is not the receipt that the checkpoint recorded: the ledger was rewritten",
};
type Fault = keyof typeof CAUSES;

/** The hash vouches for the rest, so a receipt with an action or a cost of a later release still verifies. */
const sealedSchema = receiptSchema
  .pick({ schemaVersion: true, id: true, workspaceId: true, actor: true, recordedAt: true, integrity: true })
  .extend({
    action: z.string(),
    decision: z.string(),
    contextAssembly: z.object({ selected: z.array(z.string()) }),
  });

/** The receipt on a line, if the line is exactly what was sealed. */
export function parseReceiptLine(line: string | undefined): Receipt | Fault {
  const value = tryParseJson(line);
  if (value === undefined) return "malformed-json";
  if (!sealedSchema.safeParse(value).success) return "invalid-record-shape";
  const { integrity, ...body } = value as Receipt;
  const sealed = sealReceipt(body, integrity.previousRecordHash);
  return JSON.stringify(sealed) === line ? sealed : "record-hash-mismatch";
}

export function advance(head: Head, receipt: Receipt, lineBytes: number): Head {
  return {
    recordCount: head.recordCount + 1,
    headHash: receipt.integrity.recordHash,
    ledgerBytes: head.ledgerBytes + lineBytes,
    tailOffset: head.ledgerBytes,
  };
}

/**
 * Walks the lines of a ledger of `size` bytes, which must reach and agree with `known`, the head that the
 * checkpoint recorded. `head` is the end of the intact part.
 */
export function walkChain(
  lines: Iterable<string | undefined>,
  size: number,
  known: Head,
  progress?: (checked: number) => void,
): { head: Head; broken?: { reason: Fault; line: number; cause: string } } {
  let head = EMPTY;
  const stop = (reason: Fault) => ({
    head,
    broken: { reason, line: head.recordCount + 1, cause: CAUSES[reason] },
  });
  for (const line of lines) {
    const lineBytes = encode(line ?? "").length + 1;
    if (head.ledgerBytes + lineBytes > size) return stop("unterminated-record");
    const receipt = parseReceiptLine(line);
    if (typeof receipt === "string") return stop(receipt);
    const { previousRecordHash, recordHash } = receipt.integrity;
    if (recordHash === head.headHash) return stop("duplicate-record-hash");
    if (previousRecordHash !== head.headHash) return stop("predecessor-mismatch");
    if (head.recordCount + 1 === known.recordCount && recordHash !== known.headHash) {
      return stop("checkpoint-mismatch");
    }
    head = advance(head, receipt, lineBytes);
    progress?.(head.recordCount);
  }
  if (head.recordCount < known.recordCount) return stop("truncated-ledger");
  // Only a byte order mark is in the file and in no line.
  return head.ledgerBytes === size ? { head } : (head = EMPTY, stop("malformed-json"));
}
