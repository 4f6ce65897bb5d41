import { get, isRefused, readToken, Refused, TOKEN_KEY, writeToken } from "./api.ts";
import { approvalsView } from "./approvals.ts";
import { budgetView } from "./budget.ts";
import { button } from "./controls.ts";
import { type Child, empty, h, link, money, swap } from "./dom.ts";
import { showDrafts } from "./drafts.ts";
import { type Connection, refresh, stayLive } from "./live.ts";
import type { Overview, Proposals } from "./responses.ts";
import { runbooksView } from "./runbooks.ts";
import { runsView } from "./runs.ts";
import { signIn } from "./sign_in.ts";
import { repaint, untouched } from "./steady.ts";

/** `steps` are the parts of the address after the section. */
type View = (overview: Overview, ...steps: string[]) => Child | Promise<Child>;

const VIEWS: Record<string, View> = {
  runs: runsView,
  approvals: approvalsView,
  runbooks: runbooksView,
  budget: budgetView,
};
const [top, view] = [document.getElementById("top")!, document.getElementById("view")!];
const brand = () =>
  h("a.brand", { href: "#/" }, h("img", { src: "ui/icon.svg", alt: "" }), h("span", "keryx probe"));

function header(section: string, { waiting, skills, budget }: Overview): Child {
  const counts: Record<string, number> = {
    approvals: waiting,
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
    h("span.offline", { role: "status" }, "Reconnecting…"),
    h(
      `a.spend${budget.exhausted ? ".refusal" : ""}`,
      { href: link("budget") },
      budget.exhausted ? "Budget spent" : spend,
    ),
    readToken() && button("Sign out", () => writeToken(undefined), { tone: "quiet" }),
  ];
}

interface Page {
  connection: Connection;
  /** Absent where the last one is to stay. */
  header?: Child;
  content: Child;
}

async function loadOverview(): Promise<Overview> {
  const [config, budget, skills, { total: waiting }] = await Promise.all([
    get<Overview["config"]>("v1/config"),
    get<Overview["budget"]>("v1/budget"),
    get<Overview["skills"]>("v1/skills"),
    get<Proposals>("v1/remediations?status=proposed&limit=1"),
  ]);
  document.title = `${waiting ? `(${waiting}) ` : ""}keryx probe`;
  return { config, budget, skills, waiting };
}

async function loadPage(hash: string): Promise<Page> {
  const [first = "", ...steps] = hash.split("/").slice(1);
  const section = Object.hasOwn(VIEWS, first) ? first : "runs";
  let head: Child;
  try {
    const overview = await loadOverview();
    head = header(section, overview);
    const content = await VIEWS[section]!(overview, ...steps.map(decodeURIComponent));
    return { connection: "live", header: head, content };
  } catch (error) {
    if (isRefused(error, "unauthorized")) {
      return { connection: "signed-out", header: brand(), content: signIn() };
    }
    const isFinal = error instanceof URIError || (error instanceof Refused && error.status < 500);
    const text = `${(error as Error).message}${
      isFinal ? "" : " This page tries again, and what you typed is kept."
    }`;
    return {
      connection: isFinal ? "live" : "lost",
      header: head,
      content: empty("This cannot be shown", text),
    };
  }
}

let draws = 0;
/** `hash` is the address whose page is on the screen. */
let shown: { draw: number; connection: Connection; hash?: string } = { draw: 0, connection: "live" };

/** Draws may overlap, so that one that hangs holds up no other. An older one never paints over a newer. */
async function draw(): Promise<Connection> {
  const { hash } = location;
  const number = ++draws;
  const { connection, header, content } = await loadPage(hash);
  await untouched();
  if (number < shown.draw || hash !== location.hash) return shown.connection;
  const isSamePage = hash === shown.hash;
  const paint = () => {
    if (header) swap(top, header);
    swap(view, content);
    showDrafts();
  };
  document.body.classList.toggle("lost", connection === "lost");
  // While the service is away, what is on the page is better than nothing.
  if (!isSamePage) paint();
  else if (connection !== "lost") repaint(paint);
  shown = { draw: number, connection, hash: connection === "live" || isSamePage ? hash : undefined };
  return connection;
}

swap(top, brand());
addEventListener("hashchange", refresh);
addEventListener("storage", ({ key }) => key === TOKEN_KEY && refresh());
stayLive(draw);
