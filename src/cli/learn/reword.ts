// Line editing for the inbox, with the shell's editor.
import { dim, type Output } from "../../terminal/output.ts";
import { readLine } from "../../terminal/editor.ts";
import { decodeKeys, type Key } from "../../terminal/keys.ts";
import { Screen } from "../../terminal/screen.ts";

const CLOSED: Key = { name: "closed", text: "" };

/** Unlike the shell's keyboard it reads only when asked, so the inbox's own prompt gets the keys that follow. */
class Keys {
  private readonly decoder = new TextDecoder();
  private queue: Key[] = [];
  private unfinished = "";

  get pending(): boolean {
    return this.queue.length > 0;
  }

  async next(): Promise<Key> {
    const buffer = new Uint8Array(4096);
    while (!this.pending) {
      const size = await Deno.stdin.read(buffer);
      if (size === null) return CLOSED;
      const input = this.unfinished + this.decoder.decode(buffer.subarray(0, size), { stream: true });
      ({ keys: this.queue, rest: this.unfinished } = decodeKeys(input, input === "\x1b"));
    }
    const key = this.queue.shift()!;
    return key.name === "escape" || key.name === "ctrl-c" ? CLOSED : key;
  }
}

/** Asks for a new wording of each labelled text. Undefined if the person gives up. */
export function reword(out: Output, texts: Readonly<Record<string, string>>): Promise<string[] | undefined> {
  const screen = new Screen(out);
  const keys = new Keys();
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
