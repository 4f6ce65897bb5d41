// How a turn looks in the terminal.
import type { ToolResult } from "../../agent/loop/tool.ts";
import type { ShownStep, View } from "../../agent/run/ports.ts";
import type { Refusal } from "../../refusal.ts";
import { count, oneLine } from "../../text/strings.ts";
import { bold, cyan, dim, escapeForeign, green, red, wrapForeign, yellow } from "../../terminal/output.ts";
import { StreamWrapper } from "../../terminal/wrap.ts";
import type { Screen } from "../../terminal/screen.ts";
import { truncateToWidth } from "../../terminal/width.ts";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const TICK_MS = 120;
const DIFF_LINES = 30;
const OUTPUT_LINES = 6;

const DIFF_STYLES: Readonly<Record<string, (text: string) => string>> = { "+": green, "-": red, "@": dim };

export class TerminalView implements View {
  private wrapper?: StreamWrapper;
  private streaming = false;
  private ticker?: ReturnType<typeof setInterval>;
  /** What was printed last. Text and tool calls are set apart by an empty line. */
  private last: "gap" | "text" | "step" = "gap";

  constructor(private readonly screen: Screen) {}

  /** One column stays free: a full row and a line end make two rows in some terminals. */
  get width(): number {
    return Math.min(this.screen.size.columns, 121) - 1;
  }

  waiting(what: string): void {
    this.settle();
    const started = performance.now();
    let tick = 0;
    this.ticker = setInterval(() => {
      const seconds = Math.floor((performance.now() - started) / 1000);
      const elapsed = seconds ? ` ${seconds} s` : "";
      const status = `${SPINNER[tick++ % SPINNER.length]} ${what}${elapsed} · Ctrl-C stops`;
      this.screen.paint([dim(truncateToWidth(status, this.width))]);
    }, TICK_MS);
  }

  text(piece: string): void {
    this.wrapper ??= new StreamWrapper(this.width);
    const printed = this.wrapper.push(escapeForeign(piece.replaceAll("\r", "")));
    if (printed) this.printText(printed);
  }

  notice(text: string): void {
    this.say(wrapForeign(text, this.width), yellow);
  }

  refusal({ reason, message, hint }: Refusal): void {
    this.say(wrapForeign(reason === "usage" ? message : `${reason}: ${message}`, this.width), red);
    if (hint) this.say(wrapForeign(hint, this.width, "  "));
  }

  step({ name, subject, diff, nested, asking }: ShownStep): void {
    const indent = nested ? "  " : "";
    // What a person approves is shown whole.
    const shown = asking
      ? escapeForeign(subject).replaceAll("\n", `\n${indent}  `)
      : truncateToWidth(escapeForeign(oneLine(subject, 1000)), this.width - indent.length - name.length - 3);
    this.say(`${indent}${cyan("•")} ${bold(escapeForeign(name))} ${shown}`.trimEnd());
    if (!diff) return;
    const lines = escapeForeign(diff).replaceAll("\t", "    ").split("\n");
    const kept = asking
      ? lines
      : lines.slice(0, DIFF_LINES).map((line) => truncateToWidth(line, this.width - indent.length - 2));
    this.say(kept.map((line) => `${indent}  ${DIFF_STYLES[line[0]!]?.(line) ?? line}`).join("\n"));
    if (kept.length < lines.length) {
      this.say(`${indent}  … ${count(lines.length - kept.length, "more line")}`, dim);
    }
  }

  result({ text, summary, failed }: ToolResult, nested: boolean): void {
    const indent = nested ? "    " : "  ";
    const lines = (summary ?? text).trim().split("\n");
    if (lines.length === 1) {
      const line = wrapForeign(oneLine(lines[0]!, 400), this.width, indent);
      return line ? this.say(line, failed ? red : dim) : this.settle();
    }
    const earlier = lines.length - OUTPUT_LINES;
    const shown = [
      ...earlier > 0 ? [`… ${count(earlier, "earlier line")}`] : [],
      ...lines.slice(-OUTPUT_LINES),
    ];
    for (const [at, line] of shown.entries()) {
      const row = truncateToWidth(indent + escapeForeign(line).replaceAll("\t", "    "), this.width);
      this.say(row, failed && at === shown.length - 1 ? red : dim);
    }
  }

  /** Whole lines of keryx's own, already made inert. */
  say(text: string, style = (plain: string) => plain): void {
    this.settle();
    this.screen.print(`${this.last === "text" ? "\n" : ""}${style(text)}\n`);
    this.last = "step";
  }

  /** Leaves one empty line below whatever is there. */
  gap(): void {
    this.settle();
    if (this.last !== "gap") this.screen.print("\n");
    this.last = "gap";
  }

  /** The line editor has printed an entry. */
  entered(): void {
    this.last = "text";
  }

  /** Ends the spinner and any streamed text, so that the cursor is at the start of a free row. */
  settle(): void {
    clearInterval(this.ticker);
    this.screen.erase();
    const rest = this.wrapper?.end();
    this.wrapper = undefined;
    if (rest) this.printText(rest);
    this.streaming = false;
  }

  private printText(text: string): void {
    clearInterval(this.ticker);
    this.screen.print(`${!this.streaming && this.last !== "gap" ? "\n" : ""}${text}`);
    this.streaming = true;
    this.last = "text";
  }
}
