import { type Preview, previewPublication, publishLessons } from "../../app/publish.ts";
import type { Entry } from "../../learn/apply/publish.ts";
import { findLesson } from "../../learn/records/find.ts";
import { Refusal } from "../../refusal.ts";
import { requireConsent } from "../../security/consent.ts";
import { bold, dim, green, type Output, red, wrap, yellow } from "../../terminal/output.ts";
import { confirm } from "../../terminal/prompt.ts";
import type { Context } from "../command.ts";
import { printOutcome } from "../integrations/report.ts";

interface Input {
  ids: string[];
  to: string[];
  dryRun: boolean;
  json: boolean;
}

const isChanged = ({ added, removed }: Preview["files"][number]) => added.length + removed.length > 0;

function printEntries(out: Output, sign: string, entries: readonly Entry[]): void {
  for (const { id, text } of entries) out.line(`${sign} ${wrap(`${text} ${dim(id)}`, "  ").trimStart()}`);
}

function printPreview(out: Output, { files, vacated, reach, refused }: Preview): void {
  const alike = Map.groupBy(
    files.filter(isChanged),
    ({ added, removed }) => JSON.stringify([added, removed]),
  );
  for (const same of alike.values()) {
    const { added, removed } = same[0]!;
    out.line(bold(same.map(({ path }) => path).join(", ")));
    printEntries(out, red("-"), removed);
    printEntries(out, green("+"), added);
    out.line("");
  }
  for (const file of vacated) out.line(`The whole block is removed from ${bold(file)}.\n`);
  const kept = [...new Map(files.flatMap(({ kept }) => kept).map((entry) => [entry.id, entry])).values()];
  if (kept.length > 0) {
    out.line("Published already in other words. To use your wording, delete the line first:");
    printEntries(out, " ", kept);
    out.line("");
  }
  for (const { id, message } of refused) out.line(wrap(`${yellow(`Left out ${id}:`)} ${message}.\n`));
  const say = (names: string[], label: string, advice = "") =>
    names.length > 0 && out.line(wrap(`${label} ${names.join(", ")}.${advice}`));
  say(reach.once, "Read by");
  say(reach.twice, yellow("Read twice by"), " If your team uses one, choose other files with --to.");
  say(reach.never, "Not read by", " To reach a client, add a file that it reads to --to.");
}

export async function publish({ ids, to, dryRun, json }: Input, context: Context): Promise<void> {
  const { out } = context;
  if (!dryRun && !json) requireConsent(context, "learn publish");
  const request = {
    lessons: ids.length > 0 ? ids.map((id) => findLesson(context, id, ["project"])) : undefined,
    to,
  };
  const preview = await previewPublication(context, request);
  if (json) return out.json({ ok: true, ...preview });
  printPreview(out, preview);
  if (preview.vacated.length === 0 && !preview.files.some(isChanged)) {
    return out.line("Nothing to publish: no accepted project lesson is new, changed or retired.");
  }
  if (dryRun) return printOutcome(out, preview);
  for (const note of preview.notes) out.note(wrap(note));
  out.line("");
  if (!await confirm(out, "Write this for everyone who can read the repository?")) {
    throw new Refusal(
      "publish-cancelled",
      "Nothing was published",
      "To publish only some lessons, name their ids.",
    );
  }
  printOutcome(out, { ...await publishLessons(context, request, preview), notes: [] });
  const files = [...preview.files.map(({ path }) => path), ...preview.vacated];
  out.line(`${green("Published.")} Commit ${files.join(", ")} like any other change.`);
}
