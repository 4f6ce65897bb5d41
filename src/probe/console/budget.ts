import { chooseTicks, plot } from "./chart.ts";
import { type Child, h, svg } from "./dom.ts";
import { badge, clock, duration, money, notices, plural } from "./parts.ts";
import type { Overview } from "./responses.ts";

/** Bars for each part of the window, and their running total against the budget. */
function chart({ series, spent_usd, budget_usd = 0 }: Overview["budget"]): Child {
  const amounts = chooseTicks([0, Math.max(spent_usd, budget_usd, 0.04)]);
  const top = amounts.at(-1)!;
  const y = (usd: number) => 100 - 100 * usd / top;
  let total = 0;
  const points = series
    .flatMap((part, at) => [`${at},${y(total += part.spent_usd)}`, `${at + 1},${y(total)}`]).join(" ");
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
  const across = (name: string, usd: number) =>
    svg("line", { class: name, x1: 0, x2: series.length, y1: y(usd), y2: y(usd) });
  const times = [...[series[0]!, series[series.length / 2]!].map(({ start }) => clock(start)), "now"];
  return plot(
    { label: "Spend over the window", width: series.length, scale: amounts.map(money), times },
    amounts.map((usd) => across("grid", usd)),
    svg("polygon", { class: "area", points: `0,100 ${points} ${series.length},100` }),
    bars,
    svg("polyline", { class: "total", points }),
    budget_usd > 0 && across("limit", budget_usd),
  );
}

/** The bars in figures, newest first. A phone cannot hover over one. */
function listSpend({ series }: Overview["budget"]): Child {
  const rows = series.filter(({ turns }) => turns > 0).reverse().map(({ start, turns, spent_usd }) =>
    h("tr", h("td", clock(start)), h("td.right", turns), h("td.right", money(spent_usd)))
  );
  const head = h("tr", h("th", "From"), h("th.right", "Turns"), h("th.right", "Spend"));
  return rows.length > 0 && h("details", h("summary", "In figures"), h("table", head, rows));
}

function explainRefusals({ resumes_at, window_hours }: Overview["budget"]): Child {
  if (!resumes_at) return undefined;
  const wait = duration(Math.max(60, resumes_at - Date.now() / 1000));
  return h(
    "section.card",
    h("h2.refusal", `New alerts are not investigated until ${clock(resumes_at)}`),
    h(
      "p",
      `That is in ${wait}, when enough of the spend is over `,
      `${window_hours}\u00a0h old. Until then, alerts are only listed, each with an "Investigate anyway" button. `,
      "What you start or ask still runs, and its cost can make the wait longer.",
    ),
    h("p.facts", "To end it now, raise HOOKPROBE_BUDGET_USD and restart the service."),
  );
}

export function budgetView({ config, budget }: Overview): Child {
  const { enabled, exhausted, spent_usd, budget_usd = 0, unpriced_turns, investigations } = budget;
  const tile = (value: string | number, label: string) =>
    h("div.card", h("strong", String(value)), h("small", label));
  return h(
    "div.page",
    { id: "budget" },
    h(
      "div.spread",
      h("h1", "Budget"),
      enabled &&
        (exhausted ? badge("spent", "bad") : badge(`${money(budget.remaining_usd ?? 0)} left`, "good")),
    ),
    notices(config, "budget"),
    explainRefusals(budget),
    h(
      "section.card",
      h(
        "p.figure",
        money(spent_usd),
        h("small", `${enabled ? ` of ${money(budget_usd)}` : ""} in the last ${budget.window_hours} h`),
      ),
      h("div.spending.axes", chart(budget)),
      h(
        "p.legend",
        h("span.bar", "spend"),
        h("span.total", "running total"),
        enabled && h("span.limit", `budget, ${money(budget_usd)}`),
        unpriced_turns > 0 && h("span.unpriced", "unpriced turns"),
      ),
      listSpend(budget),
    ),
    unpriced_turns > 0 &&
      h("p.notice", `${plural(unpriced_turns, "turn")} ended without a price, so the real spend is higher.`),
    h(
      "div.tiles",
      tile(investigations, investigations === 1 ? "investigation" : "investigations"),
      tile(investigations ? money(spent_usd / investigations) : "–", "each, on average"),
      tile(
        `${budget.ruled_useful} of ${budget.ruled_useful + budget.ruled_useless}`,
        "rated reports found the cause",
      ),
      tile(
        budget.cache_hit_ratio === null ? "–" : `${Math.round(budget.cache_hit_ratio * 100)}%`,
        "of input from the cache",
      ),
    ),
  );
}
