// Keeps the page current by asking for the service's count of changes. A tab holds no connection open: a browser
// allows six to a host, and the ways to share one among tabs need https or are missing on phones.
import { get } from "./api.ts";

const ASK_MS = { visible: 1000, hidden: 10_000, lost: 3000 };
/** Times age, fixes expire and files are edited by hand, and none of that is counted. */
const REDRAW_MS = 30_000;

export type Connection = "live" | "lost" | "signed-out";

let draw: () => Promise<Connection>;
let connection: Connection = "live";

/** Resolves once the page has been drawn anew, or that has failed. */
export async function refresh(): Promise<void> {
  connection = await draw();
}

export async function stayLive(drawPage: typeof draw): Promise<never> {
  draw = drawPage;
  let wake = () => {};
  addEventListener("online", () => wake());
  document.addEventListener("visibilitychange", () => wake());
  let drawn = { count: NaN, at: 0 };
  while (true) {
    if (connection !== "signed-out") {
      const { count } = await get<{ count: number }>("v1/changes").catch(() => ({ count: NaN }));
      if (count !== drawn.count || connection === "lost" || Date.now() - drawn.at > REDRAW_MS) {
        drawn = { count, at: Date.now() };
        await refresh();
      }
    }
    await new Promise<void>((resolve) => {
      wake = resolve;
      setTimeout(resolve, ASK_MS[document.hidden ? "hidden" : connection === "lost" ? "lost" : "visible"]);
    });
  }
}
