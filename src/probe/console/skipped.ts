// Alerts that got no run because of their level.
import { type Child, h } from "./dom.ts";
import { empty, facts, level, link, plural, when } from "./parts.ts";
import type { SkippedAlert } from "./responses.ts";

export function skippedLink(alerts: readonly SkippedAlert[]): Child {
  return alerts.length > 0 &&
    h("small", h("a", { href: link("runs", "", "skipped") }, plural(alerts.length, "skipped alert")));
}

function row({ title, source, count, last_at }: SkippedAlert): Child {
  return h(
    "div",
    h("strong", title || "No title"),
    facts(source, count > 1 && `sent ${count} times`, when(last_at)),
  );
}

/** By level, since one setting takes all the alerts of a level. */
export function skippedPage(alerts: readonly SkippedAlert[]): Child {
  if (alerts.length === 0) {
    return empty("No skipped alerts", "An alert whose level gets no run appears here.");
  }
  const levels = [...new Set(alerts.map((alert) => alert.level))].sort();
  return [
    h("h1", "Skipped alerts"),
    h("p.facts", "These got no run because of their level. The latest 100 are kept."),
    levels.map((name) => {
      const alike = alerts.filter((alert) => alert.level === name);
      return h(
        "section.card",
        h("h2", name ? level(name) : "No level"),
        h("p.notice", alike[0]!.hint),
        alike.map(row),
      );
    }),
  ];
}
