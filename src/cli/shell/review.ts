// `/review`. It opens only from a typed line and reads only the keyboard; no tool leads here.
import { requireConsent } from "../../security/consent.ts";
import type { Host } from "../../store/host.ts";
import { refusalsOf } from "../../refusal.ts";
import { oneLine } from "../../text/strings.ts";
import { bold, cyan, dim, green } from "../../terminal/output.ts";
import type { Console } from "./console.ts";
import { type Detail, type Item, waitingItems } from "./review_items.ts";
import { inert } from "../../terminal/flow.ts";
import { fit } from "../../terminal/width.ts";

const LEAVE = ["q", "escape", "ctrl-c", "ctrl-d"] as const;
const ACTIONS = "[a] accept  [s] accept with security acknowledgement  [d] decline  [q] back";
const ARMED = {
  a: "Accept this?",
  s: "Accept this, and state that you have read its security findings?",
  d: "Decline this for good?",
};

/** The index of the item to open, or undefined to close the list. */
async function pick(
  { screen, keyboard, view }: Console,
  items: readonly Item[],
  from: number,
): Promise<number | undefined> {
  const kindWidth = Math.max(...items.map(({ kind }) => kind.length));
  for (let at = Math.min(from, items.length - 1);;) {
    const height = Math.min(10, screen.size.rows - 4);
    const first = at - at % height;
    const rows = items.slice(first, first + height).map(({ kind, summary, flagged }, offset) => {
      const row = fit(
        `${kind.padEnd(kindWidth)}  ${flagged ? "[findings] " : ""}${inert(oneLine(summary, 400))}`,
        view.width - 2,
      );
      return first + offset === at ? cyan(`› ${row}`) : `  ${row}`;
    });
    const help = dim(fit("  Up and Down choose, Enter opens, q closes", view.width));
    screen.paint([bold(`Review ${at + 1} of ${items.length}`), ...rows, help]);
    const key = await keyboard.choose(["up", "k", "down", "j", "enter", ...LEAVE]);
    screen.erase();
    if (key === "up" || key === "k") at = Math.max(at - 1, 0);
    else if (key === "down" || key === "j") at = Math.min(at + 1, items.length - 1);
    else return key === "enter" ? at : undefined;
  }
}

async function decide(console: Console, item: Item): Promise<void> {
  const { view } = console;
  const showing = (error: unknown) => void refusalsOf(error).forEach((refusal) => view.refusal(refusal));
  // What cannot be opened can still be declined.
  const detail: Detail | undefined = await item.open(view.width).catch(showing);
  if (detail) view.say(detail.text);
  while (true) {
    view.gap();
    const key = await (detail
      ? console.choose(ACTIONS, ["a", "s", "d", "q"])
      : console.choose("[d] decline  [q] back", ["d", "q"]));
    if (key === undefined || key === "q") {
      return;
    }
    // Another action's key disarms, so that the `y` after it cannot confirm the first.
    if (
      await console.choose(`${ARMED[key]} [y]es  [n]o`, ["y", "n", "a", "s", "d", "q", "enter"]) !== "y"
    ) {
      continue;
    }
    const told = await (key === "d" ? item.decline() : detail!.accept(key === "s")).catch(showing);
    if (told) {
      return view.say(inert(told), green);
    }
  }
}

export function review(host: Host, console: Console): Promise<void> {
  requireConsent(host, "shell /review", "review-requires-terminal");
  const { view, keyboard } = console;
  return keyboard.fresh(async () => {
    for (let at: number | undefined = 0, first = true;; first = false) {
      const { items, notes } = await waitingItems(host);
      if (first) notes.forEach((note) => view.notice(note));
      view.gap();
      if (items.length === 0) return view.say(`Nothing ${first ? "" : "else "}waits for review.`, dim);
      at = await pick(console, items, at);
      if (at === undefined) return;
      await decide(console, items[at]!);
    }
  });
}
