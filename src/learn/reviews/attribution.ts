// Keeps reviewers' logins out of learned text. A login glued to other letters, digits or hyphens is not one.
import { Refusal } from "../../refusal.ts";
import type { Store } from "../../store/host.ts";
import { escapeRegExp } from "../../text/strings.ts";
import { plainLogin, readReviewConfig } from "./config.ts";

const GLUE = "[\\p{L}\\p{N}-]";

function loginPattern(logins: readonly string[]): RegExp {
  const names = logins.map((login) => escapeRegExp(plainLogin(login)))
    .sort((a, b) => b.length - a.length);
  const name = `(?<!${GLUE})(?:${names.join("|") || "(?!)"})(?!${GLUE})`;
  return new RegExp(`@?${name}(?:\\[bot\\])?(?:['’]s\\b)?`, "giu");
}

export function stripLogins(text: string, logins: readonly string[]): string {
  return text.replace(loginPattern(logins), " ");
}

export function namesLogin(text: string, logins: readonly string[]): boolean {
  return loginPattern(logins).test(text);
}

/** Needs read access to the review-learning config. The message never repeats the login. */
export function requireNoAttribution(store: Store, text: string, reason = "learning-text-refused"): void {
  if (!namesLogin(text, readReviewConfig(store).authors)) return;
  throw new Refusal(
    reason,
    "The text would name a reviewer who is listed in review-learning.config.json",
    "Nothing was written. Take the login out of the file, or retire the lesson that holds it.",
  );
}
