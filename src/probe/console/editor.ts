// Editing a runbook's text.
import { diffHunks } from "../runbooks/diff.ts";
import { isRefused, path, send } from "./api.ts";
import { button } from "./controls.ts";
import { type Child, h } from "./dom.ts";
import { currentDraft, type Draft, draftField, readDraft, writeDraft } from "./drafts.ts";
import { link } from "./parts.ts";
import type { Saved } from "./responses.ts";
import { toast } from "./toast.ts";

const fieldId = (name: string) => `edit-${name}`;

export const hasDraft = (name: string) => readDraft(fieldId(name)) !== undefined;

export function renderDiff(hunks: string[][]): Child {
  return hunks.map((lines) =>
    h("pre.diff", lines.map((line) => h(line[0] === "+" ? "ins" : line[0] === "-" ? "del" : "span", line)))
  );
}

function renderConflict({ original }: Draft, saved: string): Child {
  return h(
    "section.card.conflict",
    h(
      "p.notice",
      { role: "alert" },
      "Not saved: lines that you edited were changed meanwhile. Your text is above, and the saved one is below. " +
        "Copy what you want to keep. A text that you replace stays in the history.",
    ),
    h("h2", "Changed since you began"),
    renderDiff(diffHunks(original, saved, 1)?.map(({ lines }) => lines) ?? []),
    h("details", h("summary", "The whole saved text"), h("pre", saved)),
  );
}

/** `saved` is the runbook's text as the service has it now. */
export function renderEditor(name: string, saved: string): Child {
  const id = fieldId(name);
  const stored = readDraft(id);
  const close = () => {
    writeDraft(id, undefined);
    location.hash = link("runbooks", name);
  };
  const save = async () => {
    const draft = currentDraft(id);
    const original = stored?.conflict ? saved : draft.original;
    const content = original.includes("\r\n") ? draft.text.replaceAll("\n", "\r\n") : draft.text;
    try {
      const { merged, reviewed } = await send<Saved>("PUT", path`v1/skills/${name}`, { content, original });
      const unread = reviewed ? "" : " That part is still to be reviewed.";
      if (merged) toast(`Saved, together with what was added meanwhile.${unread}`);
    } catch (error) {
      if (!isRefused(error, "skill-changed")) throw error;
      return writeDraft(id, { ...readDraft(id) ?? draft, conflict: true });
    }
    const { text } = readDraft(id) ?? draft;
    // More may have been typed on the way.
    if (text === draft.text) close();
    else writeDraft(id, { text, original: content });
  };
  const cancel = () => (!hasDraft(name) || confirm("Discard what you typed?")) && close();
  return [
    draftField(id, { class: "source", "aria-label": "The runbook's text", spellcheck: "false" }, saved),
    stored?.conflict && renderConflict(stored, saved),
    h(
      "div.buttons",
      { id: "editor-buttons" },
      button(stored?.conflict ? "Replace it with my text" : "Save as reviewed", save, { tone: "primary" }),
      button("Cancel", cancel),
    ),
  ];
}
