// Guards against taps that land on the wrong control because the page changed under the finger.
import { toast } from "./toast.ts";

const CONTROLS = "a, button, summary";
const DOUBLE_TAP = { ms: 600, px: 24 };
/** About the time that it takes to see a change and hold a finger back. */
const REACTION_MS = 400;
const MAX_HOLD_MS = 2000;

const movedAt = new WeakMap<Element, number>();
let isTouch = false;
let lifted = Promise.resolve();
let lift = () => {};
let last: { event: MouseEvent; control?: Element; label?: string | null } | undefined;

addEventListener("pointerdown", ({ pointerType }) => {
  isTouch = pointerType !== "mouse";
  lifted = new Promise((resolve) => setTimeout(lift = resolve, MAX_HOLD_MS));
});
// The click comes a moment after the finger has left.
for (const type of ["pointerup", "pointercancel"]) addEventListener(type, () => setTimeout(lift, 50));

function isSecondTap({ detail, timeStamp, x, y }: MouseEvent, first: MouseEvent): boolean {
  const isNear = timeStamp - first.timeStamp < DOUBLE_TAP.ms &&
    Math.hypot(x - first.x, y - first.y) < DOUBLE_TAP.px;
  return detail > 1 || (isTouch && isNear);
}

addEventListener("click", (event) => {
  const control = (event.target as Element).closest(CONTROLS) ?? undefined;
  // A key press has no place on the screen.
  if (event.detail === 0) return;
  const replaced = last?.control && isSecondTap(event, last.event) &&
    (last.control !== control || last.label !== control.textContent);
  const moved = isTouch && control && event.timeStamp - (movedAt.get(control) ?? -Infinity) < REACTION_MS;
  last = replaced ? { ...last, event } : { event, control, label: control?.textContent };
  if (!control || !(replaced || moved)) return;
  event.preventDefault();
  event.stopPropagation();
  if (!replaced) toast("The page has just changed. Tap again.");
}, { capture: true });

/** Resolves when no finger or mouse button is down. */
export const pointerReleased = () => lifted;

const top = (element: Element) => element.getBoundingClientRect().top;

/** Changes the page that is being read. The field that is typed in keeps its place on the screen. */
export function repaint(change: () => void): void {
  const before = new Map(
    [...document.querySelectorAll(`${CONTROLS}, textarea`)].map((one) => [one, top(one)]),
  );
  change();
  const field = document.querySelector("textarea:focus");
  if (field && before.has(field)) field.closest("article")?.scrollBy(0, top(field) - before.get(field)!);
  for (const control of document.querySelectorAll(CONTROLS)) {
    const was = before.get(control);
    if (was === undefined ? control.matches("button") : Math.abs(top(control) - was) > 8) {
      movedAt.set(control, performance.now());
    }
  }
}
