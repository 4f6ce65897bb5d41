import type { Spec } from "../../src/cli/command.ts";
import { describeParameters, usageLine } from "../../src/cli/describe.ts";
import { allCommands } from "../../src/cli/groups.ts";
import { PERMISSIONS } from "../../src/cli/help.ts";

const INTRO = `# Commands

<!-- Written by \`deno task docs\` from the commands' own descriptions. -->

Results go to standard output, and messages and progress to standard error. The exit code is 0 for done, 1 for
refused or failed and 2 for wrong usage; a hook command always exits 0. With \`--json\` a refusal is
\`{"ok": false, "refusals": [{"reason", "message", "hint", "path"?}]}\`. An id can be shortened to a unique start.
\`keryx --version\` prints the version and its runtime.`;

const prose = (text: string) => text.replace(/`[^`]*`|[<*]/g, (part) => part.length > 1 ? part : `\\${part}`);
const cell = (text: string) => prose(text).replaceAll("|", "\\|");

function section(spec: Spec): string {
  const rows = describeParameters(spec).map(([name, meaning]) =>
    `| ${cell(`\`${name}\``)} | ${cell(meaning)} |`
  );
  // Details with aligned columns are laid out for a terminal.
  const details = spec.details &&
    (/ {2}/.test(spec.details) ? `\`\`\`text\n${spec.details}\n\`\`\`` : prose(spec.details));
  return [
    `## keryx ${spec.name}`,
    `\`${usageLine(spec)}\``,
    prose(`${spec.brief}.`),
    details,
    rows.length > 0 && ["| Argument or flag | Meaning |", "|---|---|", ...rows].join("\n"),
    ["```console", ...spec.examples, "```"].join("\n"),
  ].filter(Boolean).join("\n\n");
}

export async function commandsPage(): Promise<string> {
  return `${[INTRO, ...[...await allCommands(), PERMISSIONS].map(section)].join("\n\n")}\n`;
}
