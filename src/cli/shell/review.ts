// `/review`. It opens only from a typed line and reads only the keyboard; no tool leads here.
import { refreshGuardFilters, refreshLessonBlocks } from "../../app/lesson_surfaces.ts";
import { type Answer, type Card, runReview } from "../../app/review/queue.ts";
import { noteReferences } from "../../learn/references/stale.ts";
import { requireConsent } from "../../security/consent.ts";
import type { Host } from "../../store/host.ts";
import { toRefusals } from "../../refusal.ts";
import { oneLine } from "../../text/strings.ts";
import { bold, cyan, dim, escapeForeign, green } from "../../terminal/output.ts";
import type { Console } from "./console.ts";
import { type Row, waitingRows } from "./review_list.ts";
import { truncateToWidth } from "../../terminal/width.ts";

const LEAVE = ["q", "escape", "ctrl-c", "ctrl-d"] as const;
const ACTIONS = "[a] accept  [s] accept with security acknowledgement  [d] decline  [q] back";
const CONFIRMATIONS = {
  a: "Accept this?",
  s: "Accept this, and state that you have read its security findings?",
  d: "Decline this for good?",
};

/** The index of the item to open, or undefined to close the list. */
async function pick(
  { screen, keyboard, view }: Console,
  items: readonly Row[],
  from: number,
): Promise<number | undefined> {
  const kindWidth = Math.max(...items.map(({ kind }) => kind.length));
  for (let at = Math.min(from, items.length - 1);;) {
    const height = Math.min(10, screen.size.rows - 4);
    const first = at - at % height;
    const rows = items.slice(first, first + height).map(({ kind, summary, flagged }, offset) => {
      const row = truncateToWidth(
        `${kind.padEnd(kindWidth)}  ${flagged ? "[findings] " : ""}${escapeForeign(oneLine(summary, 400))}`,
        view.width - 2,
      );
      return first + offset === at ? cyan(`› ${row}`) : `  ${row}`;
    });
    const help = dim(truncateToWidth("  Up and Down choose, Enter opens, q closes", view.width));
    screen.paint([bold(`Review ${at + 1} of ${items.length}`), ...rows, help]);
    const key = await keyboard.choose(["up", "k", "down", "j", "enter", ...LEAVE]);
    screen.erase();
    if (key === "up" || key === "k") at = Math.max(at - 1, 0);
    else if (key === "down" || key === "j") at = Math.min(at + 1, items.length - 1);
    else return key === "enter" ? at : undefined;
  }
}

async function askDecision(console: Console, acceptable: boolean): Promise<Answer> {
  while (true) {
    console.view.gap();
    const key = await (acceptable
      ? console.choose(ACTIONS, ["a", "s", "d", "q"])
      : console.choose("[d] decline  [q] back", ["d", "q"]));
    if (key === undefined || key === "q") {
      return "skip";
    }
    // Another action's key counts as "no", so that the `y` after it cannot confirm the first action.
    const keys = ["y", "n", "a", "s", "d", "q", "enter"];
    if (await console.choose(`${CONFIRMATIONS[key]} [y]es  [n]o`, keys) !== "y") {
      continue;
    }
    return key === "d" ? { action: "reject" } : { action: "accept", acknowledgeSecurity: key === "s" };
  }
}

function showError({ view }: Console, error: unknown): "retry" {
  for (const refusal of toRefusals(error)) view.refusal(refusal);
  return "retry";
}

/** The cards that the person opens. The list is read again after each, since other terminals decide too. */
async function* pickedCards(host: Host, console: Console): AsyncIterable<Card> {
  const { view } = console;
  for (let at: number | undefined = 0, first = true;; first = false) {
    const { rows, notes } = await waitingRows(host);
    if (first) notes.forEach((note) => view.notice(note));
    view.gap();
    if (rows.length === 0) return view.say(`Nothing ${first ? "" : "else "}waits for review.`, dim);
    at = await pick(console, rows, at);
    if (at === undefined) return;
    const { text, item, describe } = await rows[at]!.open(view.width, (error) => showError(console, error));
    yield {
      items: [item],
      show: () => text && view.say(text),
      ask: () => askDecision(console, text !== undefined),
      report: (action, [result]) => view.say(escapeForeign(describe(action, result)), green),
    };
  }
}

export async function review(host: Host, console: Console): Promise<void> {
  requireConsent(host, "shell /review", "review-requires-terminal");
  const { accepted } = await console.keyboard.fresh(() =>
    runReview(pickedCards(host, console), (error) => showError(console, error))
  );
  if (accepted === 0) return;
  for (const { updated, problems } of [await refreshLessonBlocks(host), refreshGuardFilters(host)]) {
    for (const path of updated) console.view.notice(`Updated ${path}`);
    for (const problem of problems) console.view.refusal(problem);
  }
  await noteReferences(host).catch((error) => showError(console, error));
}
