import { stripVTControlCharacters } from "node:util";
import { shellQuote } from "../../src/text/strings.ts";
import { until } from "./wait.js";

/** Runs a program in a real pseudo-terminal of 80 columns, through util-linux's `script`. */
export function openTerminal(scratch, argv, { env, ...options } = {}) {
  const line = `stty cols 80 rows 24; exec ${argv.map(shellQuote).join(" ")}`;
  const { child, seen, done } = scratch.start(["script", "-qefc", line, "/dev/null"], {
    ...options,
    env: { TERM: "xterm", SHELL: "/bin/sh", ...env },
    stdin: null,
  });
  let ended = false;
  let read = 0;
  done.then(() => ended = true);
  const screen = () => stripVTControlCharacters(seen.stdout).replaceAll("\r", "");

  /** Waits for text or a pattern to appear after the previous match. */
  async function expect(wanted) {
    const describe = () => `${wanted} in:\n${screen()}`;
    await until(() => {
      const rest = screen().slice(read);
      const text = typeof wanted === "string" ? wanted : wanted.exec(rest)?.[0];
      if (text !== undefined && rest.includes(text)) return read += rest.indexOf(text) + text.length;
      if (ended) throw new Error(`The program ended without ${describe()}`);
    }, describe);
  }

  return {
    child,
    screen,
    expect,
    /** Everything printed so far, with its escape sequences. */
    raw: () => seen.stdout,
    type: (keys) => void child.stdin.write(keys),
    /** Waits for a prompt, then types. */
    async answer(prompt, keys) {
      await expect(prompt);
      child.stdin.write(keys);
    },
    /** Waits for the end, and resolves to `{code, screen}`. */
    async finish() {
      await until(() => ended, () => `the end of the program:\n${screen()}`);
      return { code: (await done).code, screen: screen() };
    },
  };
}
