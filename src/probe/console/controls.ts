import { Refused } from "./api.ts";
import { type Attributes, type Child, findField, h } from "./dom.ts";
import { currentDraft, draftField, readDraft, showDrafts, writeDraft } from "./drafts.ts";
import { refresh } from "./live.ts";
import { hideToast, toast } from "./toast.ts";

/** A button that cannot be pressed again until the page shows what it did, and says why if it fails. */
export function button(
  label: string,
  action: () => unknown,
  { tone = "", ask, ...attributes }: Attributes & { tone?: string; ask?: string } = {},
): Child {
  const onclick = async ({ currentTarget }: { currentTarget: HTMLButtonElement }) => {
    if (currentTarget.hasAttribute("aria-busy") || (ask && !confirm(ask))) return;
    currentTarget.setAttribute("aria-busy", "true");
    hideToast();
    try {
      await action();
      await refresh();
    } catch (error) {
      const hasDraft = [...document.querySelectorAll("textarea")].some(({ id }) => readDraft(id));
      const next = error instanceof Refused ? "" : " Try again.";
      toast(`${(error as Error).message}${next}${hasDraft ? " Your text is kept." : ""}`);
      refresh();
    }
    currentTarget.removeAttribute("aria-busy");
  };
  return h(`button.${tone}`, { type: "button", onclick, ...attributes }, label);
}

/** `crypto.randomUUID` needs https. */
const randomId = () => crypto.getRandomValues(new BigUint64Array(1))[0]!.toString(16).padStart(16, "0");

/** A text field with its button. Ctrl-Enter sends. With no action, it can be typed in but not yet sent. */
export function composer(
  id: string,
  placeholder: string,
  label: string,
  action: ((text: string, sendId: string) => Promise<unknown>) | undefined,
): Child {
  const submit = async () => {
    const draft = currentDraft(id);
    const { text, sendId = randomId() } = draft;
    if (text.trim() === "") return findField(id)!.focus();
    writeDraft(id, { ...draft, sendId });
    await action?.(text, sendId);
    // More may have been typed on the way.
    if (readDraft(id)?.text === text) writeDraft(id, undefined);
    showDrafts();
  };
  const onkeydown = ({ key, ctrlKey, metaKey }: KeyboardEvent) => {
    if (key === "Enter" && (ctrlKey || metaKey)) {
      findField(id)!.parentElement!.querySelector("button")!.click();
    }
  };
  return h(
    "div.composer",
    { id: `${id}-composer` },
    draftField(id, { placeholder, "aria-label": placeholder, rows: 2, onkeydown }),
    button(label, submit, { tone: "primary", disabled: !action }),
  );
}

/** Where a long list stands, newest first. */
export class Pager {
  offset = 0;

  constructor(readonly size: number, private readonly listId: string) {}

  /** `101–200 of 230`, or the total alone if one page holds all. */
  describe(total: number): string {
    if (total <= this.size) return String(total);
    return `${this.offset + 1}–${Math.min(this.offset + this.size, total)} of ${total}`;
  }

  /** Fetches the page, or the first one if the list has shrunk past it. */
  async load<T extends { total: number }>(fetchPage: (query: string) => Promise<T>): Promise<T> {
    const { offset } = this;
    const page = await fetchPage(`offset=${offset}&limit=${this.size}`);
    if (offset === 0 || offset < page.total) return page;
    this.offset = 0;
    return this.load(fetchPage);
  }

  buttons(total: number): Child {
    const turn = (label: string, offset: number) =>
      button(label, async () => {
        this.offset = offset;
        await refresh();
        document.getElementById(this.listId)?.scrollIntoView();
      }, { disabled: offset < 0 || offset >= total });
    return total > this.size && h(
      "div.pager",
      turn("Newer", this.offset - this.size),
      h("small", this.describe(total)),
      turn("Older", this.offset + this.size),
    );
  }
}
