import { join } from "pathe";
import { createProbeContext } from "../../probe/context.ts";
import { rehearsalEnv, type RehearsalListener, rehearse, type Round } from "../../probe/rehearse.ts";
import { demoFolder, readSettings } from "../../probe/settings.ts";
import { randomHex } from "../../store/digest.ts";
import { bold, dim, green, type Output, red } from "../../terminal/output.ts";
import { wrapLines } from "../../terminal/wrap.ts";
import type { Context } from "../command.ts";

/** Indents a text, and breaks its long lines at 80 columns. */
function quoted(text: string): string {
  return wrapLines(text, 76).map((line) => `${dim("  │")} ${line}`.trimEnd()).join("\n");
}

function narrator(out: Output, rounds: Round[]): RehearsalListener {
  return {
    alert({ level, title }) {
      out.line(
        bold(`${rounds.length ? "\nThe same alert comes back" : "An alert arrives"}: ${title} (${level})`),
      );
    },
    step({ name, detail, denied, reason }) {
      out.line(`  ${denied ? red("✗") : green("✓")} ${dim(name)} ${detail}`);
      if (denied) out.line(dim(`    refused: ${reason}`));
    },
    round(round) {
      const { run, report, runbook } = round;
      out.line(`\n${bold("Its report goes to the callback")}`);
      out.line(quoted(report.report.text.split("```remediation")[0]!));
      for (const { text } of report.actions) out.line(`  [${text}]`);
      if (rounds.push(round) === 1) {
        return out.line(
          `\n${bold(`The service writes the runbook ${run.distilled.installed}`)}\n${quoted(runbook)}`,
        );
      }
      const [first, second] = rounds.map(({ run }) => run.events.length);
      out.line(
        `\n${bold(`${second} steps instead of ${first}`)}, and ${run.distilled.updated} has a second case.`,
      );
      out.line("To take real alerts: keryx probe serve");
    },
  };
}

export async function demo({ json }: { json: boolean }, context: Context): Promise<void> {
  const { out, roots, system } = context;
  const workdir = join(demoFolder(roots), randomHex(6));
  const settings = readSettings(rehearsalEnv(workdir, context.terminal && !json ? 350 : 0), roots);
  const rounds: Round[] = [];
  const silent: RehearsalListener = { alert() {}, step() {}, round: (round) => rounds.push(round) };
  try {
    await rehearse(createProbeContext(context, settings, () => {}), json ? silent : narrator(out, rounds));
  } finally {
    system.remove(workdir, { recursive: true });
  }
  if (json) out.json({ rounds });
}
