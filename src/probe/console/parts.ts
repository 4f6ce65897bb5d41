// What every page is built from.
import { type Child, h } from "./dom.ts";
import type { Config } from "./responses.ts";

export const badge = (text: string, tone = "") => h(`span.badge.${tone}`, text);
export const level = (name: string) => name && h(`b.level${name === "critical" ? ".critical" : ""}`, name);
export const link = (...steps: (string | number)[]) => `#/${steps.map(encodeURIComponent).join("/")}`;
export const plural = (n: number, word: string) => `${n} ${word}${n === 1 ? "" : "s"}`;
export const money = (usd: number | null) =>
  usd === null ? "unpriced" : `$${usd.toFixed(usd > 0 && usd < 0.1 ? 3 : 2)}`;
export const empty = (title: string, text: string) => h("div.empty", h("strong", title), h("p", text));

export function notices({ notices }: Config, ...topics: string[]): Child {
  return notices.filter(({ topic }) => topics.includes(topic)).map(({ text }) => h("p.notice", text));
}

/** The time of day, with the date unless that is today's. */
export function clock(seconds: number, second?: "2-digit"): string {
  const [date, now] = [new Date(seconds * 1000), new Date()];
  const year = date.getFullYear() === now.getFullYear() ? undefined : "numeric";
  const day = date.toDateString() === now.toDateString()
    ? {}
    : { year, month: "short", day: "numeric" } as const;
  const text = date.toLocaleString([], { ...day, hour: "numeric", minute: "2-digit", second });
  return text.replace(/\s(?=[AP]M)/, "\u00a0");
}

export function duration(seconds: number): string {
  const minutes = Math.floor(seconds / 60);
  if (minutes < 60) return `${minutes} min`;
  return minutes < 2880 ? `${Math.round(minutes / 60)} h` : `${Math.round(minutes / 1440)} d`;
}

/** `3:12 AM (5 min ago)`. */
export function when(seconds: number): Child {
  const age = Date.now() / 1000 - seconds;
  const title = new Date(seconds * 1000).toLocaleString([], { timeZoneName: "short" });
  return h("time", { title }, `${clock(seconds)} (${age < 60 ? "just now" : `${duration(age)} ago`})`);
}

/** Facts on one line. */
export const facts = (...items: Child[]) =>
  h("p.facts", items.filter(Boolean).map((item) => h("span", item)));

/** A list beside what is chosen from it. A phone shows one of the two. */
export function panes(section: string, list: Child, detail: Child, chosen?: string): Child {
  return h(
    `div.panes${chosen ? ".chosen" : ""}`,
    h("aside", { id: `${section}-list` }, list),
    h(
      "article",
      { id: `${section}-detail-${chosen ?? ""}` },
      h("a.back", { href: link(section) }, `‹ All ${section}`),
      detail,
    ),
  );
}

/** An entry in the list of `panes`. */
export function listRow(
  section: string,
  key: string,
  chosen: string | undefined,
  ...content: Child[]
): Child {
  const attributes = {
    id: `${section}-row-${key}`,
    href: link(section, key),
    "aria-current": key === chosen && "true",
  };
  return h("a.row", attributes, content);
}
