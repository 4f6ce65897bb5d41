import { refresh } from "./api.ts";
import { type Attributes, type Child, findField, h } from "./dom.ts";

let hiding: ReturnType<typeof setTimeout> | undefined;

function toast(text: string): void {
  const element = Object.assign(document.getElementById("toast")!, { textContent: text, hidden: false });
  clearTimeout(hiding);
  hiding = setTimeout(() => element.hidden = true, 8000);
}

/** A button that cannot be pressed twice while its action runs, and says why if it fails. */
export function button(
  label: string,
  action: () => Promise<unknown>,
  { tone = "", ask, ...attributes }: Attributes & { tone?: string; ask?: string } = {},
): Child {
  const onclick = async ({ currentTarget }: { currentTarget: HTMLButtonElement }) => {
    if (ask && !confirm(ask)) return;
    currentTarget.disabled = true;
    await action().catch((error) => toast(error.message));
    currentTarget.disabled = false;
    refresh();
  };
  return h(`button.${tone}`, { type: "button", onclick, ...attributes }, label);
}

/** A text field with its button. Ctrl-Enter sends. */
export function composer(
  id: string,
  placeholder: string,
  label: string,
  action: (text: string) => Promise<unknown>,
): Child {
  const submit = button(label, async () => {
    const field = findField(id)!;
    if (field.value.trim() === "") return field.focus();
    await action(field.value);
    field.value = "";
  }, { tone: "primary" });
  const onkeydown = (
    { key, ctrlKey, metaKey, currentTarget }: KeyboardEvent & { currentTarget: HTMLElement },
  ) =>
    key === "Enter" && (ctrlKey || metaKey)
      ? currentTarget.parentElement!.querySelector("button")!.click()
      : undefined;
  return h(
    "div.composer",
    { id: `${id}-composer` },
    h("textarea", { id, placeholder, "aria-label": placeholder, rows: 2, onkeydown }),
    submit,
  );
}
