import { Refusal } from "../../refusal.ts";
import type { Env } from "../../store/host.ts";
import { formatBytes } from "../../text/limits.ts";

/** What may be downloaded, and what a source's files may add up to. */
export const MAX_SOURCE_BYTES = 256 << 20;
const MAX_SOURCE_ENTRIES = 50_000;
export const MAX_LOCK_BYTES = 16 << 20;

export const TIMEOUT_VARIABLE = "KERYX_FETCH_TIMEOUT";
const [FETCH_SECONDS, ANSWER_SECONDS] = [300, 20];

/** In seconds: for one download, and for a server's first answer. The variable sets both. */
export function timeLimits(env: Env): { download: number; answer: number } {
  const set = Math.min(Number(env[TIMEOUT_VARIABLE]), 86_400);
  return set > 0 ? { download: set, answer: set } : { download: FETCH_SECONDS, answer: ANSWER_SECONDS };
}

export function sourceTimeout(location: string, seconds: number): Refusal {
  const hint = `Check the address and the network, or set ${TIMEOUT_VARIABLE} to more seconds.`;
  return new Refusal("source-unreachable", `${location} did not answer in full within ${seconds} s`, hint);
}

export function sourceTooLarge(location: string, limit = formatBytes(MAX_SOURCE_BYTES)): Refusal {
  const hint = "Keep the skills in a repository or folder of their own, or publish them as a bundle.";
  return new Refusal("source-too-large", `${location} holds more than ${limit}`, hint);
}

/** Returns a function to call with each entry's size, which refuses at the first one past a limit. */
export function countEntries(location: string): (size: number) => void {
  let [entries, bytes] = [0, 0];
  return (size) => {
    if ((bytes += size) > MAX_SOURCE_BYTES) throw sourceTooLarge(location);
    if (++entries > MAX_SOURCE_ENTRIES) {
      throw sourceTooLarge(location, `${MAX_SOURCE_ENTRIES} files and folders`);
    }
  };
}
