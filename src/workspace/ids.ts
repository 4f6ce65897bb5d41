import { randomHex } from "../store/digest.ts";
import type { Machine } from "../store/host.ts";

/** An id is also a file name, so it holds no separator. */
export const ID = /^[a-z][a-z0-9-]{2,63}$/;

/** A revision or an idempotency key. */
export const LABEL = /^[A-Za-z0-9][A-Za-z0-9._:-]{0,255}$/;

export function newId(kind: "workspace" | "proposal" | "receipt" | "event" | "intent" | "review"): string {
  return `${kind}-${randomHex(8)}`;
}

/** The local OS user. No flag or argument can name another. */
export function currentSubject({ uid }: Pick<Machine, "uid">): string {
  return `user:local-${uid ?? "user"}`;
}
