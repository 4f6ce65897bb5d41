// Line editing for the inbox, with the shell's editor.
import { dim, type Output } from "../../terminal/output.ts";
import { readLine } from "../../terminal/editor.ts";
import { CLOSED, hasKeys, readKey } from "../../terminal/input.ts";
import { Screen } from "../../terminal/screen.ts";

/** Escape and Ctrl-C give up the edit. */
const keys = {
  get pending() {
    return hasKeys();
  },
  async next() {
    const key = await readKey();
    return key.name === "escape" || key.name === "ctrl-c" ? CLOSED : key;
  },
};

/** Asks for a new wording of each labelled text. Undefined if the person gives up. */
export function reword(out: Output, texts: Readonly<Record<string, string>>): Promise<string[] | undefined> {
  const screen = new Screen(out);
  out.line(dim("Type new text, or press Up to edit the old. Enter keeps it; Escape goes back."));
  return screen.takeOver(async () => {
    const reworded: string[] = [];
    for (const [label, text] of Object.entries(texts)) {
      out.line(`${label}:`);
      const typed = await readLine(screen, keys, { sign: ">", history: () => Promise.resolve([text]) });
      if (typed === undefined) return undefined;
      reworded.push(typed.trim() || text);
    }
    return reworded;
  });
}
