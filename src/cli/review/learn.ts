import { updateConventionsSkill, updateReviewerProfile } from "../../learn/apply/conventions.ts";
import { displayPath } from "../../store/roots.ts";
import { wrap } from "../../terminal/output.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";

interface Input {
  reviewer: string | undefined;
  dryRun: boolean;
  json: boolean;
}

export async function learn(input: Input, context: Context): Promise<void> {
  const { out } = context;
  const { reviewer, dryRun } = input;
  const { version, added, path: file } = reviewer === undefined
    ? await updateConventionsSkill(context, dryRun)
    : updateReviewerProfile(context, reviewer, dryRun);
  const path = displayPath(context.roots, file);
  if (input.json) return out.json({ ok: true, reviewerId: reviewer ?? null, path, version, added, dryRun });
  if (added.length === 0) return out.line(`${path} is up to date.`);
  out.line(`${dryRun ? "Would add" : "Added"} ${count(added.length, "convention")} to ${path}`);
  for (const convention of added) out.line(`  - ${wrap(convention, "    ").trimStart()}`);
  if (!dryRun) out.note("Run `keryx update` to refresh the files that agent clients read.");
}
