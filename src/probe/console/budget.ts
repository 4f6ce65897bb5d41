import { badge, type Child, h, money, notices, plural, svg } from "./dom.ts";
import type { Overview } from "./responses.ts";

const clock = (seconds: number) =>
  new Date(seconds * 1000).toLocaleString([], { weekday: "short", hour: "2-digit", minute: "2-digit" });

/** Bars for each part of the window, and their running total against the budget. It stretches to any width. */
function chart({ series, spent_usd, budget_usd = 0 }: Overview["budget"]): Child {
  const top = Math.max(spent_usd, budget_usd) * 1.1 || 1;
  const y = (usd: number) => 100 - 100 * usd / top;
  let total = 0;
  const points = series.flatMap((
    part,
    at,
  ) => [`${at},${y(total += part.spent_usd)}`, `${at + 1},${y(total)}`]).join(" ");
  const bars = series.map(({ start, spent_usd, turns, unpriced_turns }, at) =>
    svg(
      "g",
      {},
      svg("title", {}, `${clock(start)}: ${money(spent_usd)}, ${plural(turns, "turn")}`),
      svg("rect", { class: "bar", x: at + 0.15, width: 0.7, y: y(spent_usd), height: 100 - y(spent_usd) }),
      unpriced_turns > 0 &&
        svg("rect", { class: "unpriced", x: at + 0.15, width: 0.7, y: y(spent_usd) - 4, height: 3 }),
    )
  );
  return svg(
    "svg",
    {
      class: "chart",
      viewBox: `0 0 ${series.length} 100`,
      preserveAspectRatio: "none",
      role: "img",
      "aria-label": "Spend over the window",
    },
    svg("polygon", { class: "area", points: `0,100 ${points} ${series.length},100` }),
    bars,
    svg("polyline", { class: "total", points }),
    budget_usd > 0 &&
      svg("line", { class: "limit", x1: 0, x2: series.length, y1: y(budget_usd), y2: y(budget_usd) }),
  );
}

export function budgetView({ config, budget }: Overview): Child {
  const {
    enabled,
    exhausted,
    spent_usd,
    budget_usd = 0,
    window_hours,
    unpriced_turns,
    investigations,
    series,
  } = budget;
  const tile = (value: string | number, label: string) =>
    h("div.card", h("strong", String(value)), h("small", label));
  return h(
    "div.page",
    h(
      "div.spread",
      h("h1", "Budget"),
      enabled &&
        (exhausted
          ? badge("breaker open", "bad")
          : badge(`${money(budget.remaining_usd ?? 0)} left`, "good")),
    ),
    notices(config, "budget"),
    h(
      "section.card",
      h(
        "p.figure",
        money(spent_usd),
        h("small", `${enabled ? ` of ${money(budget_usd)}` : ""} in the last ${window_hours} h`),
      ),
      chart(budget),
      h("div.spread", h("small", clock(series[0]!.start)), h("small", "now")),
      h(
        "p.legend",
        h("span.bar", "spend"),
        h("span.total", "running total"),
        enabled && h("span.limit", `budget, ${money(budget_usd)}`),
        unpriced_turns > 0 && h("span.unpriced", "unpriced turns"),
      ),
    ),
    unpriced_turns > 0 &&
      h("p.notice", `${plural(unpriced_turns, "turn")} ended without a price, so the real spend is higher.`),
    h(
      "div.tiles",
      tile(investigations, "investigations"),
      tile(investigations ? money(spent_usd / investigations) : "–", "each, on average"),
      tile(`${budget.ruled_useful} of ${budget.ruled_useful + budget.ruled_useless}`, "rulings say useful"),
      tile(
        budget.cache_hit_ratio === null ? "–" : `${Math.round(budget.cache_hit_ratio * 100)}%`,
        "of input from the cache",
      ),
    ),
  );
}
