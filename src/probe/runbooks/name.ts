import { sha256 } from "../../store/digest.ts";

export const SKILL_NAME = /^[A-Za-z0-9][A-Za-z0-9._-]{0,100}$/;
const MAX_NAME = 48;

/** Words that differ between firings wherever they stand: addresses, numbered hosts, pods, ids, times, measurements. */
const VARYING = [
  /^\d{1,3}(\.\d{1,3}){3}(:\d+)?$/,
  /^[a-z][\w-]*(\.[\w-]+){2,}(:\d+)?$/,
  /^(?!(http|https|status|error|code|sha|utf|cve)-)[a-z][a-z\d-]*-\d+[a-z]?(\.[\w.-]+)?(:\d+)?$/,
  /^[a-z]{2,}0\d+$/,
  /^[a-z][a-z\d-]*-[a-z\d]{8,10}-[a-z\d]{5}$/,
  /^\d+(\.\d+)?(%|ms|s|[kmgt]i?b)$/,
  /^([a-z]+-)?(?=.*\d)[\da-f]{12,}$|^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/,
  /^\d{4}-\d\d-\d\d(t[\d:.+z-]+)?$|^\d\d?:\d\d(:\d\d)?$/,
];
/** How Alertmanager and Grafana begin a title, with the number of alerts in the group. */
const STATE = /^\[firing(:\d+)?(, ?resolved:\d+)?\]/i;
const DURATION = /(?<=\s)\d+(\.\d+)? (second|minute|hour|day)s?\b/gi;
const PLACE_WORDS = new Set(["on", "at", "host", "node", "instance", "pod", "server"]);

/** A title without the parts that say where and how much, so that one condition has one runbook. */
export function normalizeTitle(title: string): string {
  const bare = (word: string) => word.toLowerCase().replace(/^[([{"']+|[)\]}"',;:.]+$/g, "");
  const kept: string[] = [];
  for (const word of title.trim().replace(STATE, "").replace(DURATION, "$2s").trim().split(/\s+/)) {
    const [, label, value = bare(word)] = /^(\w+)=(.*)$/.exec(bare(word)) ?? [];
    const before = bare(kept.at(-1) ?? "");
    const placed = PLACE_WORDS.has(label ?? before) && /^[a-z].*\d/.test(value);
    if (!placed && !VARYING.some((pattern) => pattern.test(value))) kept.push(word);
    else if (kept.length > 1 && ["on", "at", "for", "from", "in"].includes(before)) kept.pop();
  }
  return /[\p{L}]/u.test(kept.join("")) ? kept.join(" ").replace(/[\s:,-]+$/, "") : title.trim();
}

/** What the name cannot hold (a long end, another script) goes into a digest, so two conditions never merge. */
export function runbookName(condition: string): string {
  const lower = condition.toLowerCase();
  const slug = lower.replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "");
  if (slug && slug.length <= MAX_NAME && /^[ -~]*$/.test(lower)) return slug;
  return `${slug.slice(0, MAX_NAME - 9).replace(/-$/, "") || "alert"}-${sha256(lower).slice(0, 8)}`;
}
