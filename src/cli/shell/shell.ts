// The prompt. It appears before the agent's code and the project's knowledge are loaded.
import { hooksUndecided } from "../../agent/hooks/undecided.ts";
import { Refusal } from "../../refusal.ts";
import { pause } from "../../store/timers.ts";
import type { Context } from "../command.ts";
import { bold, dim, escapeForeign } from "../../terminal/output.ts";
import { Console } from "./console.ts";
import { WORDS } from "./help.ts";
import { catchingSignals, type Launch, prepareLaunch, type RunFlags } from "./launch.ts";
import { truncateToWidth } from "../../terminal/width.ts";

function greet({ context: { roots, project }, meter: { settings }, flags }: Launch, { view }: Console): void {
  const about = ` · ${project.displayName} · ${settings.model} at ${new URL(settings.baseUrl).host}`;
  view.say(bold("keryx shell") + dim(truncateToWidth(escapeForeign(about), view.width - 11)));
  view.say(`/help for commands, Ctrl-D to leave.${flags.noArchive ? " Nothing is archived." : ""}`, dim);
  if (!roots.initialised) view.notice("No lessons or workspaces here until you run `keryx init`.");
}

async function converse(launch: Launch, console: Console): Promise<void> {
  const { view, keyboard } = console;
  // A question about trust belongs above the first prompt.
  const loadFirst = hooksUndecided(launch.context);
  const opening = pause(0).then(async () =>
    (await import("./dialog.ts")).Dialog.open(launch, console, loadFirst)
  );
  // A notice or a recap may have taken the prompt's place; a failure ends the prompt, and is thrown below.
  const settled = opening.then(() => keyboard.nudge(), () => keyboard.close());
  if (loadFirst) await settled;
  try {
    while (true) {
      view.gap();
      const line = await console.read({
        sign: ">",
        words: WORDS,
        history: async () => (await opening).history.lines(),
      });
      if (line === undefined || /^\/(exit|quit)\s*$/i.test(line)) return;
      if (line.trim() !== "") await (await opening).handleLine(line);
    }
  } finally {
    await (await opening).close();
  }
}

export async function shell(flags: RunFlags, context: Context): Promise<void> {
  const launch = prepareLaunch(flags, context);
  if (!context.terminal) {
    throw new Refusal(
      "shell-requires-terminal",
      "`keryx shell` needs a terminal on standard input and output",
      "Without one, use `keryx harness run --goal <text>`.",
    );
  }
  const console = new Console(context.out);
  await console.screen.takeOver(() => {
    greet(launch, console);
    return catchingSignals(() => console.keyboard.close(), () => converse(launch, console));
  });
}
