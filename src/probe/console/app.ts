import { get, hasToken, isUnauthorized, setToken, watch } from "./api.ts";
import { approvalsView } from "./approvals.ts";
import { budgetView } from "./budget.ts";
import { button } from "./controls.ts";
import { type Child, empty, findField, h, link, money, swap } from "./dom.ts";
import type { Overview, Proposals } from "./responses.ts";
import { runbooksView } from "./runbooks.ts";
import { runsView } from "./runs.ts";

/** `steps` are the parts of the address after the section. */
type View = (overview: Overview, ...steps: string[]) => Child | Promise<Child>;

const VIEWS: Record<string, View> = {
  runs: runsView,
  approvals: approvalsView,
  runbooks: runbooksView,
  budget: budgetView,
};
const [top, view] = [document.getElementById("top")!, document.getElementById("view")!];
const brand = () => h("a.brand", { href: "#/" }, h("img", { src: "ui/icon.svg", alt: "" }), "keryx probe");

function header(section: string, { waiting, skills, budget }: Overview): Child {
  const counts: Record<string, number> = {
    approvals: waiting.length,
    runbooks: skills.filter(({ reviewed }) => !reviewed).length,
  };
  const tab = (name: string) =>
    h(
      "a",
      { href: link(name), "aria-current": name === section && "page" },
      name.charAt(0).toUpperCase() + name.slice(1),
      Boolean(counts[name]) && h("span.count", counts[name]),
    );
  const spend = money(budget.spent_usd) + (budget.enabled ? ` of ${money(budget.budget_usd!)}` : " spent");
  return [
    brand(),
    h("nav.sections", Object.keys(VIEWS).map(tab)),
    h("span.offline", "Reconnecting…"),
    h(
      `a.spend${budget.exhausted ? ".refusal" : ""}`,
      { href: link("budget") },
      budget.exhausted ? "Budget spent" : spend,
    ),
    hasToken() && button("Sign out", () => Promise.resolve(setToken("")), { tone: "quiet" }),
  ];
}

function signIn(): Child {
  const onsubmit = (event: Event) => {
    event.preventDefault();
    setToken(findField("token")!.value.trim());
  };
  return h(
    "form.card.sign-in",
    { onsubmit },
    h("h1", "Sign in"),
    hasToken() && h("p.refusal", "That token was not accepted."),
    h("label", { for: "token" }, "The service's HOOKPROBE_TOKEN"),
    h("input", { id: "token", type: "password", autocomplete: "current-password", required: true }),
    h("button.primary", "Sign in"),
  );
}

async function draw(): Promise<void> {
  const { hash } = location;
  try {
    const [first = "", ...rest] = hash.split("/").slice(1).map(decodeURIComponent);
    const section = Object.hasOwn(VIEWS, first) ? first : "runs";
    const [config, budget, skills, { proposals: waiting }] = await Promise.all(
      [
        get<Overview["config"]>("v1/config"),
        get<Overview["budget"]>("v1/budget"),
        get<Overview["skills"]>("v1/skills"),
        get<Proposals>("v1/remediations?status=proposed"),
      ],
    );
    const shared = { config, budget, skills, waiting };
    swap(top, header(section, shared));
    document.title = `${waiting.length ? `(${waiting.length}) ` : ""}keryx probe`;
    const content = await VIEWS[section]!(shared, ...rest);
    if (hash === location.hash) swap(view, content);
  } catch (error) {
    // While the service is away, what is on the page is better than nothing.
    if (error instanceof TypeError && view.children.length > 0 && document.body.classList.contains("lost")) {
      return;
    }
    if (top.children.length === 0) swap(top, brand());
    swap(view, isUnauthorized(error) ? signIn() : empty("This cannot be shown", (error as Error).message));
  }
}

let drawing = false;
let stale = false;

/** One drawing at a time, and a short rest after each, however fast the changes come. */
async function redraw(): Promise<void> {
  stale = true;
  if (drawing) return;
  drawing = true;
  while (stale) {
    stale = false;
    await draw();
    await new Promise((resolve) => setTimeout(resolve, 150));
  }
  drawing = false;
}

addEventListener("hashchange", redraw);
addEventListener("refresh", redraw);
redraw();
watch((connected) => {
  document.body.classList.toggle("lost", !connected);
  if (connected) redraw();
});
