// Questions at a terminal. Callers pass the consent check first.
import { decode } from "../text/strings.ts";
import type { Output } from "./output.ts";

const CTRL_C = "\x03";
const CTRL_D = "\x04";

/**
 * Waits for one of `keys`, in either case. Undefined for Ctrl-C, Ctrl-D, Escape or the end of input.
 * Enter gives `onEnter` where there is one; other keys are ignored.
 */
export async function askKey<K extends string>(
  out: Output,
  question: string,
  keys: readonly K[],
  onEnter?: K,
): Promise<K | undefined> {
  Deno.stdin.setRaw(true);
  let answer: K | undefined;
  try {
    out.write(`${question} `);
    const buffer = new Uint8Array(256);
    while (answer === undefined) {
      const size = await Deno.stdin.read(buffer);
      const typed = size === null ? CTRL_D : decode(buffer.subarray(0, size)).toLowerCase();
      if (typed === "\x1b" || typed.includes(CTRL_C) || typed.startsWith(CTRL_D)) break;
      // An arrow key or a paste arrives as several characters, and must not count as a choice.
      const key = typed.replace(/[\r\n]+$/, "");
      answer = key === "" ? onEnter : keys.find((known) => known === key || (known === "y" && key === "yes"));
    }
  } finally {
    Deno.stdin.setRaw(false);
  }
  out.line(answer ?? "");
  return answer;
}

/** True only for `y`. */
export async function confirm(out: Output, question: string): Promise<boolean> {
  return await askKey(out, `${question} [y/N]`, ["y", "n"], "n") === "y";
}

/** Reads one line with the terminal's own editing. Undefined at the end of input. */
export async function askLine(out: Output, question: string): Promise<string | undefined> {
  out.write(`${question} `);
  const bytes: number[] = [];
  const byte = new Uint8Array(1);
  while (await Deno.stdin.read(byte) !== null) {
    if (byte[0] === 10) return decode(Uint8Array.from(bytes)).trim();
    bytes.push(byte[0]!);
  }
}
