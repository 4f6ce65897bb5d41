// The list of runs, and the form that starts one.
import { get, path, refresh, send } from "./api.ts";
import { composer } from "./controls.ts";
import { ago, badge, type Child, empty, facts, findField, h, link, money, notices, panes } from "./dom.ts";
import type { Config, ListedProposal, ListedRun, Overview, RunDetail } from "./responses.ts";
import { runPage, status } from "./run.ts";

function row(run: ListedRun, chosen: string | undefined, waiting: ListedProposal[]): Child {
  const key = run.session_key;
  return h(
    "a.row",
    { id: `run-${key}`, href: link("runs", key), "aria-current": key === chosen && "true" },
    h(
      "div.spread",
      h("strong", run.title || key),
      waiting.some(({ session_key }) => session_key === key) && run.status !== "running"
        ? badge("approve?", "warn")
        : status(run),
    ),
    facts(
      run.level && h(`b.level${run.level === "critical" ? ".critical" : ""}`, run.level),
      run.source || "operator",
      ago(run.created_at),
      run.turn_count > 0 && money(run.cost_usd),
    ),
  );
}

function renderNewRunForm(config: Config): Child {
  const start = async (message: string) =>
    location.hash = link(
      "runs",
      (await send<{ sessionKey: string }>("POST", "hooks/agent", { message })).sessionKey,
    );
  return [
    h("h1", "Start an investigation"),
    h("p.facts", "The agent only reads. Runs that you start are never stopped by the budget."),
    composer("task", "What should it look into?", "Investigate", start),
    notices(config, "runtime", "runbooks", "reports", "access", "settings"),
  ];
}

export async function runsView({ config, waiting }: Overview, key?: string, page?: string): Promise<Child> {
  const words = findField("search")?.value ?? "";
  const [runs, run] = await Promise.all([
    get<ListedRun[]>(path`v1/runs?q=${words}`),
    key && get<RunDetail>(path`v1/runs/${key}`),
  ]);
  const list = [
    h(
      "div.tools",
      h("input", {
        id: "search",
        type: "search",
        placeholder: "Search runs",
        "aria-label": "Search runs",
        oninput: refresh,
      }),
      h("a.button", { href: "#/runs//new" }, "New"),
    ),
    runs.map((listed) => row(listed, key, waiting)),
    runs.length === 0 &&
    empty("No runs", words ? "None matches the search." : "Alerts appear here as they arrive."),
  ];
  return panes("runs", list, run ? runPage(run) : renderNewRunForm(config), key || page);
}
