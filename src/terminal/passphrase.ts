import { Refusal } from "../refusal.ts";
import { decode } from "../text/strings.ts";
import type { Output } from "./output.ts";

const [CTRL_C, CTRL_D, BACKSPACE, LF, CR, CTRL_U, DELETE] = [3, 4, 8, 10, 13, 21, 127];
const MAX_PASSPHRASE_BYTES = 4096;

/** One line. A raw terminal shows nothing of it, and leaves the editing keys to us. */
async function readLine(isRaw: boolean): Promise<string> {
  let typed: number[] = [];
  const buffer = new Uint8Array(1);
  while (typed.length < MAX_PASSPHRASE_BYTES && await Deno.stdin.read(buffer) !== null) {
    const byte = buffer[0]!;
    if (byte === LF || byte === CR || (isRaw && byte === CTRL_D)) break;
    if (isRaw && byte === CTRL_C) return "";
    if (isRaw && byte === CTRL_U) typed = [];
    else if (isRaw && (byte === DELETE || byte === BACKSPACE)) {
      // Back to the first byte of the last character.
      typed.length = Math.max(0, typed.findLastIndex((part) => part >> 6 !== 2));
    } else typed.push(byte);
  }
  return decode(Uint8Array.from(typed));
}

/** From the terminal or a pipe. Never from a flag or a variable, which other programs can read. */
export async function askPassphrase(out: Output, key: string): Promise<string> {
  const isTerminal = Deno.stdin.isTerminal();
  if (isTerminal) Deno.stdin.setRaw(true);
  try {
    out.note(isTerminal ? `Passphrase for ${key}:` : `Reading the passphrase for ${key} from standard input`);
    const passphrase = await readLine(isTerminal);
    if (passphrase !== "") return passphrase;
  } finally {
    if (isTerminal) Deno.stdin.setRaw(false);
  }
  const hint = "Type it at the terminal, or pipe it to standard input.";
  throw new Refusal(
    "passphrase-required",
    `${key} is protected by a passphrase, and none was given`,
    hint,
    key,
  );
}
