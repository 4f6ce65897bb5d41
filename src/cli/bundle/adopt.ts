import { join } from "pathe";
import { gatherAdoption } from "../../bundle/adopt.ts";
import { skipWarnings } from "../../bundle/format/files.ts";
import { install } from "../../bundle/install/install.ts";
import { ADOPT_FOLDERS } from "../../clients/files.ts";
import { ownCopies } from "../../integrations/ledger.ts";
import { Refusal } from "../../refusal.ts";
import type { Context } from "../command.ts";
import { reportOutcome } from "./plan_report.ts";
import { printWarnings } from "./report.ts";

interface Input {
  folder: string | undefined;
  include: string[];
  force: string[];
  skipRefused: boolean;
  dryRun: boolean;
  json: boolean;
}

function sourceFolders(given: string | undefined, context: Context): string[] {
  if (given === undefined) return ADOPT_FOLDERS.map((folder) => join(context.roots.project, folder));
  if (context.system.stat(context.path(given))?.isDirectory) return [context.path(given)];
  const hint = "Name a folder that holds skills, agents or rules. For a bundle, use `keryx bundle import`.";
  throw new Refusal("not-a-folder", `${given} is not a folder`, hint, given);
}

export async function adopt(input: Input, context: Context): Promise<number | void> {
  const { out } = context;
  const { incoming, skipped, ...found } = await gatherAdoption(context, {
    folders: sourceFolders(input.folder, context),
    include: input.include,
    isKeryxCopy: ownCopies(context),
  });
  const warnings = [...skipWarnings(skipped), ...found.warnings];
  if (incoming.items.length === 0 && !incoming.refused?.length && !input.json) {
    printWarnings(out, warnings);
    out.line(`Found nothing to adopt in ${input.folder ?? ADOPT_FOLDERS.join(", ")}`);
    return out.note(
      input.include.length > 0
        ? "--include matches a path in the store or in the folder, as in 'skills/deploy' or 'plugins/web'."
        : "keryx looks for folders with a SKILL.md, for plugins, and for Markdown that is an agent or a rule.",
    );
  }
  incoming.folder = input.folder && context.path(input.folder);
  const dryRun = input.dryRun || incoming.items.length === 0;
  const options = { ...input, dryRun, allowHooks: false, progress: out.progress };
  const outcome = await install(context, incoming, options, "the adoption of existing files");
  const capabilities = input.dryRun
    ? (await import("../../security/capabilities.ts")).listCapabilities(outcome.plan.incoming.items)
    : undefined;
  return reportOutcome(out, outcome, {
    ...input,
    done: "Adopted",
    warnings,
    capabilities,
    extra: { skipped },
  });
}
