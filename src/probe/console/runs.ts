// The list of runs, and the form that starts one.
import { get, getPage, path, send } from "./api.ts";
import { composer, Pager } from "./controls.ts";
import { type Child, h } from "./dom.ts";
import { refresh } from "./live.ts";
import { empty, facts, level, link, listRow, money, notices, panes, when } from "./parts.ts";
import type { Config, ListedRun, Overview, RunDetail, SkippedAlert } from "./responses.ts";
import { hasFollowUpDraft, runPage, statusBadge } from "./run.ts";
import { skippedLink, skippedPage } from "./skipped.ts";

const pager = new Pager(100, "run-tools");
/** Outlasts a visit to another page, but not a reload: a forgotten search would hide new alerts. */
let words = "";
let typing: ReturnType<typeof setTimeout> | undefined;

function search({ currentTarget }: { currentTarget: HTMLInputElement }): void {
  words = currentTarget.value.toWellFormed();
  pager.offset = 0;
  clearTimeout(typing);
  typing = setTimeout(refresh, 150);
}

function row(run: ListedRun, chosen: string | undefined): Child {
  const key = run.session_key;
  return listRow(
    "runs",
    key,
    chosen,
    h("div.spread", h("strong", run.title || key), statusBadge(run.shown_status)),
    facts(
      level(run.level),
      run.source || "operator",
      run.turn_count > 0 && money(run.cost_usd),
      hasFollowUpDraft(key) && "unsent draft",
    ),
    facts([run.refired_at && "fired again ", when(run.refired_at ?? run.created_at)]),
  );
}

function renderNewRunForm(config: Config): Child {
  const start = async (message: string, sendId: string) => {
    // If only the answer was lost, the second try finds the run and pays for no other.
    const sessionKey = `hook:${sendId}`;
    await send("POST", "hooks/agent", { message, sessionKey });
    location.hash = link("runs", sessionKey);
  };
  return [
    h("h1", "Start an investigation"),
    h("p.facts", "The agent only reads. Runs that you start are never stopped by the budget."),
    composer("task", "What should it look into?", "Investigate", start),
    notices(config, "runtime", "runbooks", "reports", "access", "settings"),
  ];
}

export async function runsView({ config }: Overview, key?: string, page?: string): Promise<Child> {
  const [{ items, total }, run, { alerts: skipped }] = await Promise.all([
    pager.load((page) => getPage<ListedRun>(path`v1/runs?sort=fired&q=${words}&` + page)),
    key && get<RunDetail>(path`v1/runs/${key}`),
    get<{ alerts: SkippedAlert[] }>("v1/skipped"),
  ]);
  const field = { id: "search", type: "search", placeholder: "Search runs", "aria-label": "Search runs" };
  const noun = words.trim() ? total === 1 ? "match" : "matches" : total === 1 ? "run" : "runs";
  const list = [
    h(
      "div.tools",
      { id: "run-tools" },
      h("input", { ...field, autocapitalize: "none", autocorrect: "off", value: words, oninput: search }),
      h("a.button", { href: "#/runs//new" }, "New"),
    ),
    (total > 0 || skipped.length > 0) &&
    h("div.tally.spread", h("small", total > 0 && `${pager.describe(total)} ${noun}`), skippedLink(skipped)),
    total === 0 && empty(
      "No runs",
      words
        ? "None has all of these words. Alerts and questions are searched, reports are not."
        : "Alerts appear here as they arrive.",
    ),
    items.map((listed) => row(listed, key)),
    pager.buttons(total),
  ];
  const detail = run ? runPage(run) : page === "skipped" ? skippedPage(skipped) : renderNewRunForm(config);
  return panes("runs", list, detail, key || page);
}
