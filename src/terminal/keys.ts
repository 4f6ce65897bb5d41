// Turns what a terminal sends into keys.

/** `name` is `text` for a typed character, `paste`, or a name such as `up`, `enter`, `ctrl-c` or `alt-b`. */
export interface Key {
  name: string;
  text: string;
  /** The characters that the terminal sent for it. */
  sent?: string;
}

export const PASTE_START = "\x1b[200~";
const PASTE_END = "\x1b[201~";

const NAMED: Readonly<Record<string, string>> = {
  "\r": "enter",
  "\n": "enter",
  "\r\n": "enter",
  "\t": "tab",
  "\x7f": "backspace",
  "\b": "backspace",
  "\x1b": "escape",
  A: "up",
  B: "down",
  C: "right",
  D: "left",
  H: "home",
  F: "end",
  "1~": "home",
  "7~": "home",
  "4~": "end",
  "8~": "end",
  "3~": "delete",
  "1;5C": "alt-f",
  "1;3C": "alt-f",
  "1;5D": "alt-b",
  "1;3D": "alt-b",
};

// A terminal answers some queries with a string sequence. Taken whole, its letters are never keys.
// deno-lint-ignore no-control-regex
const TOKEN = /\x1b(?:\[[0-?]*[ -/]*[@-~]|O[A-Z]|[\]P_^][^\x07\x1b]*(?:\x07|\x1b\\)|[^\x1b[])?|\r\n|[^]/uy;
// deno-lint-ignore no-control-regex
const UNFINISHED = /\x1b(?:\[[0-?]*[ -/]*|O)?$/y;

function parseKey(token: string): Key {
  const plain = (char: string) =>
    char < " " || char === "\x7f"
      ? NAMED[char] ?? `ctrl-${String.fromCharCode(char.charCodeAt(0) + 96)}`
      : char;
  if (token[0] !== "\x1b" || token.length === 1) {
    const name = plain(token);
    return name === token ? { name: "text", text: token } : { name, text: "" };
  }
  return {
    name: token.length === 2 ? `alt-${plain(token[1]!)}` : NAMED[token.slice(2)] ?? "unknown",
    text: "",
  };
}

/** The keys in `input`, and an unfinished end to put before the next input. `flush` takes that end as it is. */
export function decodeKeys(input: string, flush = false): { keys: Key[]; rest: string } {
  const keys: Key[] = [];
  let at = 0;
  while (at < input.length) {
    if (input.startsWith(PASTE_START, at)) {
      const closed = input.indexOf(PASTE_END, at);
      if (closed < 0 && !flush) break;
      const end = closed < 0 ? input.length : closed;
      const text = input.slice(at + PASTE_START.length, end).replace(/\r\n?/g, "\n").replace(
        /(?![\n\t])\p{Cc}/gu,
        "",
      );
      keys.push({ name: "paste", text, sent: input.slice(at, end + PASTE_END.length) });
      at = end + PASTE_END.length;
      continue;
    }
    UNFINISHED.lastIndex = TOKEN.lastIndex = at;
    if (!flush && UNFINISHED.test(input)) break;
    const [token] = TOKEN.exec(input)!;
    keys.push({ ...parseKey(token), sent: token });
    at += token.length;
  }
  return { keys, rest: input.slice(at) };
}
