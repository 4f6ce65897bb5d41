// Typed text is stored at each keystroke, and dropped only once the service has it or its writer discards it.
// A field has one draft, which every tab shows.
import { type Attributes, findField, h } from "./dom.ts";
import { memoryOnly, readStored, writeStored } from "./storage.ts";

export interface Draft {
  text: string;
  /** What the field held when the typing began. */
  original: string;
  /** The service could not merge it. */
  conflict?: boolean;
  /** Names this very text once it has been sent, so that the service can tell a second try from a new one. */
  sendId?: string;
}

/** With the path, since a proxy may serve several services from one origin. */
const PREFIX = `keryx-probe-draft:${location.pathname}:`;

export function readDraft(id: string): Draft | undefined {
  try {
    return JSON.parse(readStored(PREFIX + id) ?? "null") ?? undefined;
  } catch {
    // Every draw reads the drafts, so a damaged one would stop the page for good.
    return undefined;
  }
}

export function writeDraft(id: string, draft: Draft | undefined): void {
  writeStored(PREFIX + id, draft && JSON.stringify(draft));
}

/** A text area knows only one kind of line end. */
const asTyped = (text: string) => text.replace(/\r\n?/g, "\n");

/** What the field holds now, whether or not anything was typed. */
export function currentDraft(id: string): Draft {
  const { defaultValue, value } = findField(id)!;
  return { original: defaultValue, ...readDraft(id), text: value };
}

export function draftField(id: string, attributes: Attributes, original = ""): HTMLElement {
  const oninput = () => {
    const draft = currentDraft(id);
    writeDraft(id, draft.text === asTyped(draft.original) ? undefined : { ...draft, sendId: undefined });
  };
  return h("textarea", { id, oninput, ...attributes }, original);
}

/** Puts each draft into its field. */
export function showDrafts(): void {
  for (const field of document.querySelectorAll("textarea")) {
    const text = readDraft(field.id)?.text ?? asTyped(field.defaultValue);
    if (field.value !== text) field.value = text;
  }
}

addEventListener("storage", showDrafts);
addEventListener("beforeunload", (event) => {
  if ([...memoryOnly].some(([key, value]) => key.startsWith(PREFIX) && value)) event.preventDefault();
});
