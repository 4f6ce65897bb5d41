// The ledger of receipts and its checkpoint. Appending costs the same whatever the ledger's length.
import { join } from "pathe";
import { Refusal } from "../../refusal.ts";
import { sha256 } from "../../store/digest.ts";
import type { Host } from "../../store/host.ts";
import { parseFields, streamLines } from "../../store/jsonl.ts";
import { operationsDir } from "../../store/layout.ts";
import { readAt } from "../../store/open_file.ts";
import { checkVersion, writeRecord } from "../../store/records.ts";
import { displayPath, type Roots } from "../../store/roots.ts";
import { changeTime, orAbsent, writeAll } from "../../store/runtime.ts";
import { PRIVATE } from "../../store/system.ts";
import { decode, encode } from "../../text/strings.ts";
import type { Checkpoint, Receipt } from "../schemas.ts";
import {
  advance,
  EMPTY,
  type Head,
  parseReceiptLine,
  type ReceiptBody,
  sealReceipt,
  walkChain,
} from "./chain.ts";

const START_ANEW = "Restore it from a backup, or set it aside with `keryx workspace receipts rotate`.";

function ledgerFiles(roots: Roots, name = "access-receipts") {
  const base = join(operationsDir(roots), name);
  return { ledger: `${base}.jsonl`, checkpoint: `${base}.checkpoint.json`, lock: `${base}.lock` };
}

function damaged({ roots }: Host, reason: string, path: string, cause: string): Refusal {
  return new Refusal(reason, `${displayPath(roots, path)} ${cause}`, START_ANEW, path);
}

function readCheckpoint(host: Host): Checkpoint | undefined {
  const { checkpoint: path, ledger } = ledgerFiles(host.roots);
  const text = host.system.readText(path);
  if (text === undefined) return undefined;
  const stored = parseFields(text) as Partial<Checkpoint>;
  const { integrity, ...fields } = stored;
  if (integrity?.checkpointHash !== sha256(JSON.stringify(fields))) {
    throw damaged(host, "invalid-checkpoint", path, "was edited or is damaged");
  }
  checkVersion(stored, 1, path);
  if (host.system.exists(ledger)) return stored as Checkpoint;
  throw damaged(host, "orphaned-checkpoint", ledger, "is gone, but its checkpoint is there");
}

/** The format has nanoseconds, but the runtime reports only milliseconds. */
function fileIdentity(info: Deno.FileInfo) {
  const nanoseconds = (time: Date | null) => `${time?.getTime() ?? 0}000000`;
  return {
    device: String(info.dev),
    inode: String(info.ino),
    modifiedNs: nanoseconds(info.mtime),
    changedNs: nanoseconds(changeTime(info)),
  };
}

function writeCheckpoint(host: Host, ledger: Deno.FsFile, head: Head, rebuiltAt?: string): void {
  const { ledgerBytes, recordCount, headHash, tailOffset } = head;
  const identity = fileIdentity(ledger.statSync());
  const fields = {
    schemaVersion: "1.0",
    ledgerBytes,
    ...identity,
    recordCount,
    headHash,
    tailOffset,
    rebuiltAt,
  };
  const integrity = { checkpointHash: sha256(JSON.stringify(fields)) };
  writeRecord(host.system, ledgerFiles(host.roots).checkpoint, { ...fields, integrity }, PRIVATE);
}

/** Whether the ledger is the very file that the checkpoint saw, and still ends in its head. */
function untouched(ledger: Deno.FsFile, checkpoint: Checkpoint): boolean {
  const info = ledger.statSync();
  const same = Object.entries(fileIdentity(info)).every(([key, value]) =>
    value === Reflect.get(checkpoint, key)
  );
  if (!same || info.size !== checkpoint.ledgerBytes) return false;
  const tail = readAt(ledger, checkpoint.tailOffset, Math.max(0, info.size - checkpoint.tailOffset));
  const last = parseReceiptLine(decode(tail).slice(0, -1));
  return typeof last !== "string" && last.integrity.recordHash === checkpoint.headHash;
}

/**
 * Walks the whole ledger, and refuses a break. Half a line past the checkpoint is no break: it is an append that
 * failed, for a read that was never answered.
 */
function checkLedger(
  host: Host,
  checkpoint: Checkpoint | undefined,
  progress?: (checked: number) => void,
): { head: Head; tornTail?: { line: number; bytes: number } } {
  const path = ledgerFiles(host.roots).ledger;
  const size = host.system.stat(path)?.size ?? 0;
  const { head, broken } = walkChain(streamLines(host.system, path), size, checkpoint ?? EMPTY, progress);
  if (!broken) return { head };
  const { reason, line, cause } = broken;
  if (reason === "unterminated-record" && checkpoint && line > checkpoint.recordCount) {
    return { head, tornTail: { line, bytes: size - head.ledgerBytes } };
  }
  throw damaged(host, reason, path, `line ${line} ${cause}`);
}

function readChainHead(host: Host, ledger: Deno.FsFile, checkpoint: Checkpoint | undefined): Head {
  if (checkpoint && untouched(ledger, checkpoint)) return checkpoint;
  const { head, tornTail } = checkLedger(host, checkpoint);
  if (tornTail) ledger.truncateSync(head.ledgerBytes);
  return head;
}

/** Refuses a ledger that is damaged. Needs write access to `context-operations/`. */
export function appendReceipt(host: Host, body: ReceiptBody): Promise<Receipt> {
  const files = ledgerFiles(host.roots);
  return host.system.withLock(files.lock, () => {
    const checkpoint = readCheckpoint(host);
    using ledger = host.system.open(files.ledger, { ...PRIVATE, read: true, write: true, create: true });
    const head = readChainHead(host, ledger, checkpoint);
    const rebuiltAt = !checkpoint && head.recordCount > 0 ? host.now().toISOString() : checkpoint?.rebuiltAt;
    // So that a crash after the first receipt does not look like a deleted checkpoint.
    if (!checkpoint) writeCheckpoint(host, ledger, head, rebuiltAt);
    const receipt = sealReceipt(body, head.headHash);
    const line = encode(`${JSON.stringify(receipt)}\n`);
    ledger.seekSync(head.ledgerBytes, Deno.SeekMode.Start);
    writeAll(ledger, line);
    // Flushed first: a checkpoint that is ahead of its ledger means a cut tail.
    ledger.syncSync();
    writeCheckpoint(host, ledger, advance(head, receipt, line.length), rebuiltAt);
    return receipt;
  }, PRIVATE);
}

/** Checks every line against the chain and the checkpoint, and refuses at the first break. Only reads. */
export async function verifyReceipts(host: Host, progress?: (checked: number) => void) {
  const files = ledgerFiles(host.roots);
  using lock = orAbsent(() => host.system.open(files.lock, { read: true }));
  await lock?.lock(false);
  const checkpoint = readCheckpoint(host);
  const { head: { recordCount, headHash }, tornTail } = checkLedger(host, checkpoint, progress);
  if (!checkpoint && recordCount > 0) {
    const cause = "is gone, so receipts may have been removed from the end";
    throw damaged(host, "missing-checkpoint", files.checkpoint, cause);
  }
  return { ok: true, recordCount, headHash, rebuiltAt: checkpoint?.rebuiltAt, tornTail };
}

/** Renames the ledger and its checkpoint, so that the next read starts a new chain. Returns the new paths. */
export function rotateReceipts(host: Host): Promise<string[]> {
  const from = ledgerFiles(host.roots);
  const to = ledgerFiles(host.roots, `access-receipts-${host.now().toISOString().replace(/[:.]/g, "")}`);
  return host.system.withLock(from.lock, () => {
    const present = (["checkpoint", "ledger"] as const).filter((file) => host.system.exists(from[file]));
    for (const file of present) host.system.rename(from[file], to[file]);
    return present.map((file) => to[file]);
  }, PRIVATE);
}
