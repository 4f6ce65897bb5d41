// Styled, escaped output. Apart from the code that measures and wraps, which the context hook must not load.
import { errorMessage, Refusal, toRefusal, toRefusals, UsageError } from "../refusal.ts";
import { writeAll } from "../store/runtime.ts";
import { encode, escapeUnit } from "../text/strings.ts";

// Styles travel as Unicode noncharacters until after escaping, so that no escape byte is ever let through.
const CODES = ["0", "1", "2", "31", "32", "33", "36"];
export const STYLE_MARKS = /[\ufdd0-\ufdd6]/g;
const styled = (mark: string) => (text: string): string => `${mark}${text}\ufdd0`;

export const bold = styled("\ufdd1");
export const dim = styled("\ufdd2");
export const red = styled("\ufdd3");
export const green = styled("\ufdd4");
export const yellow = styled("\ufdd5");
export const cyan = styled("\ufdd6");

// Ranges, since `\p{Cc}` would make the context hook load the Unicode tables.
// deno-lint-ignore no-control-regex
const CONTROL = /[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]/g;

/** Makes control and text-direction characters visible, so that stored text cannot drive a terminal. */
export function escapeControls(text: string): string {
  return text.replaceAll("\r\n", "\n").replace(CONTROL, escapeUnit);
}

type Stream = typeof Deno.stdout;

/** Results go to standard output; messages and progress to standard error. All text is escaped. */
export class PlainOutput {
  private readonly started = performance.now();
  private lastProgress = 0;
  private progressShown = false;

  constructor(private readonly colour: boolean) {}

  line(text = ""): void {
    this.write(`${text}\n`);
  }

  /** Like `line`, without the line end. */
  write(text: string): void {
    this.send(Deno.stdout, this.render(Deno.stdout, text));
  }

  note(text: string): void {
    this.send(Deno.stderr, this.render(Deno.stderr, `${text}\n`));
  }

  json(value: unknown): void {
    this.raw(`${JSON.stringify(value, null, 2).replace(CONTROL, escapeUnit)}\n`);
  }

  /** Unescaped, for output that is a format of its own or a terminal sequence of keryx's. */
  raw(data: string | Uint8Array): void {
    this.send(Deno.stdout, data);
  }

  /** Call as often as you like: it shows only once the command has run for a second. */
  readonly progress = (text: string): void => {
    const now = performance.now();
    const terminal = Deno.stderr.isTerminal();
    if (now - this.started < 1000 || now - this.lastProgress < (terminal ? 100 : 1000)) return;
    this.lastProgress = now;
    this.send(Deno.stderr, this.render(Deno.stderr, terminal ? text : `${text}\n`));
    this.progressShown = terminal;
  };

  /** Prints why a command stopped, and returns its exit code. */
  failure(error: unknown, asJson: boolean): number {
    const refusals = toRefusals(error);
    try {
      if (asJson) this.json({ ok: false, refusals });
      else this.explain(refusals);
    } catch {
      // Standard output cannot be written.
      this.explain(refusals);
    }
    return error instanceof UsageError ? 2 : 1;
  }

  protected fit(message: string): string {
    return message;
  }

  private explain(refusals: readonly Refusal[]): void {
    for (const [at, { reason, message, hint }] of refusals.entries()) {
      this.note(this.fit(`${red(`keryx: ${reason}:`)} ${message}`));
      if (hint && hint !== refusals[at + 1]?.hint) this.note(this.fit(`  ${hint}`));
    }
  }

  private render(stream: Stream, text: string): string {
    const coloured = this.colour && stream.isTerminal();
    return escapeControls(text)
      .replace(STYLE_MARKS, (mark) => coloured ? `\x1b[${CODES[mark.charCodeAt(0) - 0xfdd0]}m` : "");
  }

  private send(stream: Stream, data: string | Uint8Array): void {
    try {
      if (this.progressShown) writeAll(Deno.stderr, encode("\r\x1b[K"));
      this.progressShown = false;
      writeAll(stream, encode(data));
    } catch (error) {
      // A reader such as `head` has seen enough, or a message is lost; the command still finishes its work.
      if (error instanceof Deno.errors.BrokenPipe || stream === Deno.stderr) return;
      const { reason } = toRefusal(error);
      throw new Refusal(reason, `Could not write the output: ${errorMessage(error)}`, "");
    }
  }
}
