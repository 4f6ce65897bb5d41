// What the person has allowed in advance.
import { UsageError } from "../refusal.ts";
import type { Action } from "./loop/tool.ts";

/** Whatever could run a second command or write a file, quoted or not. */
const SHELL_SYNTAX = /[;&|<>$`(){}\\\n\r]/;

export class Allowances {
  private readonly exact = new Set<string>();

  /** Each rule is `edit`, `bash`, or `bash:` and the words that a command begins with. */
  constructor(readonly rules: string[]) {
    const wrong = rules.find((rule) => !/^(edit|bash|bash:\s*\S.*)$/.test(rule) || SHELL_SYNTAX.test(rule));
    if (wrong === undefined) return;
    throw new UsageError(
      `--allow does not take ${JSON.stringify(wrong)}`,
      "Give edit, bash, or the first words of one command, as in --allow 'bash:npm test'.",
    );
  }

  covers({ needs, subject }: Pick<Action, "needs" | "subject">): boolean {
    if (needs === "instructions") return false;
    if (!needs || this.rules.includes(needs)) return true;
    if (needs !== "bash") return false;
    const command = subject.trim().replace(/ 2>&1$/, "");
    const prefixes = this.rules.flatMap((rule) => /^bash:(.*)/.exec(rule)?.[1]?.trim() ?? []);
    return this.exact.has(subject) ||
      (!SHELL_SYNTAX.test(command) && prefixes.some((prefix) => `${command} `.startsWith(`${prefix} `)));
  }

  /** The answer "always": every edit, or this very command. */
  remember({ needs, subject }: Pick<Action, "needs" | "subject">): void {
    if (needs === "edit") this.rules.push("edit");
    if (needs === "bash") this.exact.add(subject);
  }
}
