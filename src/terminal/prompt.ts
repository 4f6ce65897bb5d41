// Questions at a terminal. Callers that record a decision pass the consent check first.
import { Refusal } from "../refusal.ts";
import { inRawMode, readKey, readKeys } from "./input.ts";
import type { Output } from "./output.ts";

const MAX_LINE = 4096;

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
  const answer = await inRawMode(async () => {
    out.write(`${question} `);
    while (true) {
      const pressed = await readKeys();
      if (pressed.length === 0 || pressed.some(({ name }) => /^(ctrl-[cd]|escape)$/.test(name))) {
        return undefined;
      }
      // An arrow key or a paste is several characters, and must not count as a choice.
      const typed = pressed.map(({ sent }) => sent).join("").replace(/[\r\n]+$/, "").toLowerCase();
      const key = typed === ""
        ? onEnter
        : keys.find((key) => key === typed || (key === "y" && typed === "yes"));
      if (key !== undefined) return key;
    }
  });
  out.line(answer ?? "");
  return answer;
}

/** True only for `y`. */
export async function confirm(out: Output, question: string): Promise<boolean> {
  return await askKey(out, `${question} [y/N]`, ["y", "n"], "n") === "y";
}

/** One line. A raw terminal shows nothing of it, and leaves the editing keys to us. */
async function readTypedLine(isRaw: boolean): Promise<string> {
  let typed: string[] = [];
  while (typed.length < MAX_LINE) {
    const { name, sent = "" } = await readKey();
    if (name === "enter" || name === "closed" || (isRaw && name === "ctrl-d")) break;
    if (isRaw && name === "ctrl-c") return "";
    if (isRaw && name === "ctrl-u") typed = [];
    else if (isRaw && name === "backspace") typed.pop();
    else typed.push(sent);
  }
  return typed.join("");
}

/** Reads one line with the terminal's own editing. */
export async function askLine(out: Output, question: string): Promise<string> {
  out.write(`${question} `);
  return (await readTypedLine(false)).trim();
}

/** From the terminal or a pipe. Never from a flag or a variable, which other programs can read. */
export async function askPassphrase(out: Output, key: string): Promise<string> {
  const isTerminal = Deno.stdin.isTerminal();
  const ask = () => {
    out.note(isTerminal ? `Passphrase for ${key}:` : `Reading the passphrase for ${key} from standard input`);
    return readTypedLine(isTerminal);
  };
  const passphrase = await (isTerminal ? inRawMode(ask) : ask());
  if (passphrase !== "") return passphrase;
  const hint = "Type it at the terminal, or pipe it to standard input.";
  throw new Refusal(
    "passphrase-required",
    `${key} is protected by a passphrase, and none was given`,
    hint,
    key,
  );
}
