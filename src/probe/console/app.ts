import { get, isRefused, readToken, Refused, TOKEN_KEY, writeToken } from "./api.ts";
import { approvalsView } from "./approvals.ts";
import { budgetView } from "./budget.ts";
import { button } from "./controls.ts";
import { type Child, h, swap } from "./dom.ts";
import { showDrafts } from "./drafts.ts";
import { type Connection, refresh, stayLive } from "./live.ts";
import { empty, link, money } from "./parts.ts";
import type { Overview, Proposals } from "./responses.ts";
import { runbooksView } from "./runbooks.ts";
import { runsView } from "./runs.ts";
import { signIn } from "./sign_in.ts";
import { pointerReleased, repaint } from "./taps.ts";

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

/** The last that was loaded. The header goes on showing it while the service is away. */
let overview: Overview | undefined;

function renderSpend({ enabled, exhausted, spent_usd, budget_usd }: Overview["budget"]): Child {
  const spend = money(spent_usd) + (enabled ? ` of ${money(budget_usd!)}` : " spent");
  return h(
    `a.spend${exhausted ? ".refusal" : ""}`,
    { href: link("budget") },
    exhausted ? "Budget spent" : spend,
  );
}

function header(section: string): Child {
  const counts: Record<string, number | undefined> = {
    approvals: overview?.waiting,
    runbooks: overview?.skills.filter(({ reviewed }) => !reviewed).length,
  };
  const tab = (name: string) =>
    h(
      "a",
      { href: link(name), "aria-current": name === section && "page" },
      name.charAt(0).toUpperCase() + name.slice(1),
      Boolean(counts[name]) && h("span.count", counts[name]),
    );
  const ask = "Sign out? You will need the token to get back in.";
  return [
    brand(),
    h("nav.sections", Object.keys(VIEWS).map(tab)),
    h("span.offline", { role: "status" }, "Reconnecting…"),
    overview && renderSpend(overview.budget),
    readToken() && button("Sign out", () => writeToken(undefined), { tone: "quiet", ask }),
  ];
}

interface Page {
  connection: Connection;
  header: Child;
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

/** Why asking again would not help. Undefined if it might. */
function explainDeadEnd(error: unknown): string | undefined {
  if (error instanceof URIError) return "The address is damaged. It may have been cut short.";
  if (!(error instanceof Refused) || error.status >= 500) return undefined;
  // The hint of a 404 is written for the API's callers.
  return error.status === 404
    ? `${error.detail}. It may have been deleted, or the link cut short.`
    : error.message;
}

async function loadPage(hash: string): Promise<Page> {
  const [first = "", ...steps] = hash.split("/").slice(1);
  const section = Object.hasOwn(VIEWS, first) ? first : "runs";
  try {
    overview = await loadOverview();
    const content = await VIEWS[section]!(overview, ...steps.map(decodeURIComponent));
    return { connection: "live", header: header(section), content };
  } catch (error) {
    if (isRefused(error, "unauthorized")) {
      return { connection: "signed-out", header: brand(), content: signIn() };
    }
    const deadEnd = explainDeadEnd(error);
    const text = deadEnd ?? `${(error as Error).message} This page tries again, and what you typed is kept.`;
    return {
      connection: deadEnd ? "live" : "lost",
      header: header(section),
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
  await pointerReleased();
  if (number < shown.draw || hash !== location.hash) return shown.connection;
  const isSamePage = hash === shown.hash;
  const paint = () => {
    swap(top, header);
    swap(view, content);
    showDrafts();
  };
  document.body.classList.toggle("lost", connection === "lost");
  // While the service is away, what is on the page is better than nothing.
  const stays = isSamePage && connection === "lost";
  if (!isSamePage) {
    paint();
    view.scrollTop = history.state?.scrollTop ?? 0;
  } else if (!stays) repaint(paint);
  shown = { draw: number, connection, hash: connection === "live" || stays ? hash : undefined };
  return connection;
}

swap(top, brand());
// The browser restores only the window's place on the way back, and here it is `view` that scrolls.
addEventListener("click", () => history.replaceState({ scrollTop: view.scrollTop }, ""));
addEventListener("hashchange", refresh);
addEventListener("storage", ({ key }) => key === TOKEN_KEY && refresh());
stayLive(draw);
