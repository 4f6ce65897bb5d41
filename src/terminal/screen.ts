import { inRawMode } from "./input.ts";
import type { Output } from "./output.ts";

/** The terminal's size, and a few rows at the bottom that are drawn again and again. */
export class Screen {
  /** The cursor's row within the live rows; undefined if there are none. */
  private cursorRow?: number;

  constructor(readonly out: Output) {}

  get size(): { columns: number; rows: number } {
    try {
      const { columns, rows } = Deno.consoleSize();
      // A pseudo-terminal that nobody has sized reports zeros.
      return { columns: Math.max(columns || 80, 20), rows: Math.max(rows || 24, 6) };
    } catch {
      return { columns: 80, rows: 24 };
    }
  }

  /** Raw keys and marked pastes for as long as `use` runs. */
  takeOver<T>(use: () => Promise<T>): Promise<T> {
    return inRawMode(async () => {
      this.out.raw("\x1b[?2004h");
      try {
        return await use();
      } finally {
        this.erase();
        this.out.raw("\x1b[?2004l");
      }
    });
  }

  /** Each row must fit the width, and all of them the height. The cursor is left at the end, or at `cursor`. */
  paint(rows: readonly string[], cursor?: { row: number; column: number }): void {
    this.erase();
    this.out.write(rows.join("\n"));
    this.cursorRow = cursor?.row ?? rows.length - 1;
    if (cursor) this.out.raw(`${up(rows.length - 1 - cursor.row)}\x1b[${cursor.column + 1}G`);
  }

  erase(): void {
    if (this.cursorRow !== undefined) this.out.raw(`${up(this.cursorRow)}\r\x1b[J`);
    this.cursorRow = undefined;
  }

  /** Text that stays, in place of the live rows. */
  print(text: string): void {
    this.erase();
    this.out.write(text);
  }

  clear(): void {
    this.cursorRow = undefined;
    this.out.raw("\x1b[H\x1b[2J");
  }
}

function up(rows: number): string {
  return rows > 0 ? `\x1b[${rows}A` : "";
}
