// The one scanner that every command shares. The hook loads it, so it imports no library.
import { Refusal } from "../refusal.ts";
import { type Category, KEYWORDS, type Pattern, PATTERNS } from "./patterns.ts";

export type { Category };

/** `start` and `end` are UTF-16 offsets. For a secret they span the value, not the name before it. */
export interface Finding<C extends string = Category> {
  category: C;
  rule: string;
  start: number;
  end: number;
}

function findMatches({ category, rule, regex, accept }: Pattern, text: string): Finding[] {
  const found: Finding[] = [];
  regex.lastIndex = 0;
  for (let match; (match = regex.exec(text));) {
    const value = match.groups?.value ?? match[0];
    const start = regex.lastIndex - value.length;
    if (!accept || accept(match)) found.push({ category, rule, start, end: regex.lastIndex });
    // In `auth=none&password=...`, the harmless first value must not swallow the second.
    else if (match.groups?.sign) regex.lastIndex = start + value.search(/[&;,]|$/);
  }
  return found;
}

function patternFindings(text: string, only?: Category): Finding[] {
  const lower = text.toLowerCase();
  return PATTERNS.filter(({ category, rule }) =>
    (!only || category === only) && (KEYWORDS[rule]?.test(lower) ?? true)
  )
    .flatMap((pattern) => findMatches(pattern, text));
}

// deno-lint-ignore no-control-regex
const INVISIBLE = /[\u00ad\u200b-\u200f\u2060-\u2064\ufeff]|\x1b\[[\d;]{0,20}m/g;

/** Invisible characters and colour codes hide a phrase from the patterns, but not from a model. */
function findSplitPhrases(text: string): Finding[] {
  const start = text.search(INVISIBLE);
  if (start < 0) return [];
  const count = (subject: string) => patternFindings(subject, "prompt-injection").length;
  const hides = count(text.replace(INVISIBLE, "")) > count(text);
  return hides ? [{ category: "prompt-injection", rule: "invisible-text", start, end: start + 1 }] : [];
}

/** Findings in text order, of one category if it is given. Overlapping ones of a category are joined. */
export function scanText(text: string, only?: Category): Finding[] {
  const all = patternFindings(text, only)
    .concat(only === "secret" ? [] : findSplitPhrases(text))
    .sort((a, b) => a.start - b.start);
  const latest = new Map<Category, Finding>();
  return all.filter((finding) => {
    const previous = latest.get(finding.category);
    if (previous && finding.start < previous.end) {
      previous.end = Math.max(previous.end, finding.end);
      return false;
    }
    latest.set(finding.category, finding);
    return true;
  });
}

/** Replaces the spans of findings, given in text order, with `[redacted:<category>]`. */
export function redactFindings(text: string, findings: readonly Finding<string>[]): string {
  let result = "";
  let at = 0;
  for (const { category, start, end } of findings) {
    if (start >= at) result += `${text.slice(at, start)}[redacted:${category}]`;
    at = Math.max(at, end);
  }
  return result + text.slice(at);
}

/** The text with each secret value replaced by `[redacted:secret]`. */
export function redactSecrets(text: string): string {
  return redactFindings(text, scanText(text, "secret"));
}

/** Refuses text that is about to be stored. `what` starts the message, which never repeats the text. */
export function requireCleanText(text: string, what: string, reason: string): void {
  const finding = scanText(text)[0];
  if (!finding) return;
  const secret = finding.category === "secret";
  throw new Refusal(
    reason,
    `${what} holds ${secret ? "a secret" : "injection-shaped text"} (${finding.rule})`,
    secret
      ? "Remove the value, or write a placeholder such as <token> or $TOKEN in its place."
      : "Reword it so that it does not read as an order to override an agent's instructions.",
  );
}
