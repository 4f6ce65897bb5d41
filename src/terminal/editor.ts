import { cutMiddle } from "../text/strings.ts";
import { bold, cyan, dim } from "./output.ts";
import type { Keyboard } from "./keyboard.ts";
import { applyKey, layOut, type Line } from "./line.ts";
import type { Screen } from "./screen.ts";
import { truncateToWidth } from "./width.ts";

const ECHOED_CHARS = 2000;

export interface Prompt {
  /** One character. */
  sign: string;
  /** Oldest first. Asked for only when the person looks back. */
  history?(): Promise<readonly string[]>;
  /** Words to complete with Tab. */
  words?: readonly string[];
  signal?: AbortSignal;
}

function commonStart(words: readonly string[]): string {
  const [first = ""] = words;
  const differs = [...first].findIndex((letter, at) => words.some((word) => word[at] !== letter));
  return differs < 0 ? first : first.slice(0, differs);
}

/** Reads one entry, which may have several lines. Undefined if the person wants to leave. */
export async function readLine(
  screen: Screen,
  keyboard: Pick<Keyboard, "pending" | "next">,
  prompt: Prompt,
): Promise<string | undefined> {
  let line: Line = { before: "", after: "", cut: "" };
  let recalled: { entries: string[]; at: number } | undefined;
  let leaving = false;
  const whole = () => line.before + line.after;
  const replace = (text: string) => line = { ...line, before: text, after: "" };
  const signed = (rows: string[]) => rows.map((row, at) => `${at ? " " : bold(cyan(prompt.sign))} ${row}`);
  const completions = () => whole() ? prompt.words?.filter((word) => word.startsWith(whole())) ?? [] : [];

  function draw(): void {
    const { columns, rows: height } = screen.size;
    // Of a long paste, only what could be on the screen.
    const reach = columns * height * 2;
    const near = { ...line, before: line.before.slice(-reach), after: line.after.slice(0, reach) };
    const { rows, row, column } = layOut(near, columns - 3);
    const first = Math.max(0, row - (height - 3));
    const hint = leaving ? "Press Ctrl-C again to leave." : completions().join("  ");
    const shown = signed(rows).slice(first, first + height - 2);
    screen.paint(hint ? [...shown, dim(truncateToWidth(`  ${hint}`, columns - 1))] : shown, {
      row: row - first,
      column: column + 2,
    });
  }

  async function recall(step: number): Promise<void> {
    if (!recalled) {
      const earlier = await prompt.history?.() ?? [];
      recalled = { entries: [...earlier, ""], at: earlier.length };
    }
    recalled.entries[recalled.at] = whole();
    recalled.at = Math.min(Math.max(recalled.at + step, 0), recalled.entries.length - 1);
    replace(recalled.entries[recalled.at]!);
  }

  while (true) {
    if (!keyboard.pending) draw();
    const key = await keyboard.next(prompt.signal);
    const { name } = key;
    if (name === "closed" || (whole() === "" && (name === "ctrl-d" || (name === "ctrl-c" && leaving)))) {
      return void screen.erase();
    }
    leaving = name === "ctrl-c" && whole() === "";
    if (name === "enter" && line.before.endsWith("\\")) {
      line = { ...line, before: `${line.before.slice(0, -1)}\n` };
    } else if (name === "enter") break;
    else if (name === "ctrl-c") replace("");
    else if (name === "ctrl-l") screen.clear();
    else if (name === "up" || name === "ctrl-p") await recall(-1);
    else if (name === "down" || name === "ctrl-n") await recall(1);
    else if (name === "tab" && completions().length) {
      replace(commonStart(completions()) + (completions().length === 1 ? " " : ""));
    } else line = applyKey(line, key);
  }
  const echo = { ...line, before: cutMiddle(whole(), ECHOED_CHARS), after: "" };
  screen.print(`${signed(layOut(echo, screen.size.columns - 3).rows).join("\n")}\n`);
  return whole();
}
