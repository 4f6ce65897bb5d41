import { distrustHooks, type ProjectHooks, projectHooks, trustHooks } from "../../agent/hooks/trust.ts";
import { hooksPath } from "../../knowledge/hooks.ts";
import { requireConsent } from "../../security/consent.ts";
import { Refusal } from "../../refusal.ts";
import { displayPath } from "../../store/roots.ts";
import { count, shellQuote } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { bold, dim, escapeForeign } from "../../terminal/output.ts";
import { confirm } from "../../terminal/prompt.ts";

export const TRUST_QUESTION = "Run them with your rights, until the file changes?";

/** Every word that decides what runs, uncut. A line break in a word cannot pose as another entry. */
export function describeHooks({ roots }: Context, { commands }: ProjectHooks): string {
  const shown = (text: string) => escapeForeign(text).replaceAll("\n", "\\n");
  const entries = commands.flatMap(({ id, event, matcher, class: kind, command }) => {
    const { argv = [], cwd, env = {} } = command ?? {};
    const settings = Object.entries(env).map(([name, value]) => `${shellQuote(name)}=${shellQuote(value)}`);
    const words = [...cwd ? ["cd", shellQuote(cwd), "&&"] : [], ...settings, ...argv.map(shellQuote)];
    const about = [event, matcher === "*" ? "" : matcher, kind].filter(Boolean).join(", ");
    return [`  ${bold(shown(id))} ${dim(shown(`(${about})`))}`, `    ${shown(words.join(" "))}`];
  });
  const file = displayPath(roots, hooksPath(roots, "project"));
  return [`${file} has ${count(commands.length, "hook")} for keryx shell:`, ...entries].join("\n");
}

export async function trust({ revoke }: { revoke: boolean }, context: Context): Promise<void> {
  const { out } = context;
  if (revoke) {
    return out.line(distrustHooks(context) ? "This project's hooks no longer run." : "Nothing was trusted.");
  }
  requireConsent(context, "hooks trust");
  const project = projectHooks(context);
  if (project.commands.length === 0) return out.line("This project has no hooks that run a program.");
  out.line(describeHooks(context, project));
  if (project.trusted) return out.line("They are trusted already.");
  if (!await confirm(out, TRUST_QUESTION)) {
    throw new Refusal("trust-cancelled", "The hooks are not trusted", "keryx shell runs without them.");
  }
  trustHooks(context, project.digest);
  out.line("Trusted.");
}
