import { inputNotFound, Refusal } from "../refusal.ts";
import { decode, joinBytes } from "../text/strings.ts";
import type { Context } from "./command.ts";

/** The text of the file that the user named, or of standard input for `-` or no name. */
export async function readInput(
  context: Context,
  given: string | undefined,
  maxBytes: number,
): Promise<string> {
  if (given !== undefined && given !== "-") {
    const text = context.system.readText(context.path(given), maxBytes);
    if (text !== undefined) return text;
    throw inputNotFound(given);
  }
  if (Deno.stdin.isTerminal()) context.out.note("Reading standard input; end it with Ctrl-D.");
  const chunks: Uint8Array<ArrayBuffer>[] = [];
  let size = 0;
  for await (const chunk of Deno.stdin.readable) {
    size += chunk.length;
    if (size > maxBytes) {
      throw new Refusal("input-too-large", `Standard input is over ${maxBytes} bytes`, "Split the input.");
    }
    chunks.push(chunk);
  }
  return decode(await joinBytes(chunks));
}
