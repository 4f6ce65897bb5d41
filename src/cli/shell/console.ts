// The person at the terminal: what they see, and how they are asked.
import type { Step } from "../../agent/loop/tool.ts";
import type { Person } from "../../agent/run/ports.ts";
import { bold, dim, type Output, wrapForeign } from "../../terminal/output.ts";
import { type Prompt, readLine } from "../../terminal/editor.ts";
import { Keyboard } from "../../terminal/keyboard.ts";
import { Screen } from "../../terminal/screen.ts";
import { TerminalView } from "./view.ts";

const QUESTIONS = {
  edit: "Apply this edit? [y]es  [n]o  [a]ll edits of this session",
  bash: "Run this command? [y]es  [n]o  [a]lways this one",
  instructions: "This file steers an agent. Apply this edit? [y]es  [n]o",
};

export class Console implements Person {
  readonly screen: Screen;
  readonly view: TerminalView;
  readonly keyboard = new Keyboard();
  /** Set while something runs that Ctrl-C stops. */
  private signal?: AbortSignal;

  constructor(out: Output) {
    this.screen = new Screen(out);
    this.view = new TerminalView(this.screen);
  }

  async stoppable<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const stop = new AbortController();
    this.signal = stop.signal;
    this.keyboard.onInterrupt = () => stop.abort();
    try {
      return await work(stop.signal);
    } finally {
      this.signal = this.keyboard.onInterrupt = undefined;
      this.view.settle();
    }
  }

  async read(prompt: Prompt): Promise<string | undefined> {
    this.view.settle();
    const line = await readLine(this.screen, this.keyboard, prompt);
    if (line !== undefined) this.view.entered();
    return line;
  }

  /** Asks for one of `keys`. Undefined for Escape, Ctrl-C, Ctrl-D and the end of input. */
  async choose<K extends string>(question: string, keys: readonly K[]): Promise<K | undefined> {
    const { signal, view, screen } = this;
    view.settle();
    screen.paint(wrapForeign(question, view.width, "  ").split("\n").map(bold));
    try {
      const key = await this.keyboard.choose([...keys, "escape", "ctrl-c", "ctrl-d"], {
        signal,
        keep: signal !== undefined,
      });
      return keys.find((known) => known === key);
    } finally {
      screen.erase();
    }
  }

  async approve({ action: { needs = "bash" } }: Step): Promise<"yes" | "always" | "no"> {
    const key = await this.choose(QUESTIONS[needs], needs === "instructions" ? ["y", "n"] : ["y", "n", "a"]);
    if (key === "y" || key === "a") return key === "y" ? "yes" : "always";
    this.view.say("  Declined.", dim);
    return "no";
  }

  readonly ask = async (question: string, options: readonly string[]): Promise<string> => {
    const listed = options.map((option, at) => `${at + 1}. ${option.replace(/\s+/g, " ")}`);
    this.view.say(wrapForeign([question, ...listed].join("\n"), this.view.width, "  "));
    return await this.keyboard.fresh(() => this.read({ sign: "?", signal: this.signal })) ?? "";
  };
}
