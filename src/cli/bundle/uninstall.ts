import { uninstall } from "../../bundle/install/uninstall.ts";
import { type BundleScope, storeScope } from "../../bundle/places.ts";
import { columns, dim, yellow } from "../../terminal/output.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { printJson, printRefusals, remindOfClients } from "./report.ts";

interface Input {
  bundleId: string;
  targetScope: BundleScope;
  dryRun: boolean;
  json: boolean;
}

export async function uninstallBundle(input: Input, context: Context): Promise<number> {
  const { out } = context;
  const options = { ...input, progress: out.progress };
  const removal = await uninstall(context, storeScope(input.targetScope), input.bundleId, options);
  if (input.json) return printJson(out, removal);
  const { bundleId, removed, kept, missing, refusals } = removal;
  if (refusals.length > 0) return printRefusals(out, refusals);
  const rows = [
    ...input.dryRun ? removed.map((path) => ["remove", path]) : [],
    ...missing.map((path) => [dim("missing"), path]),
    ...kept.map(({ path, reason }) => [yellow("kept"), `${path} ${dim(`(${reason})`)}`]),
  ];
  if (rows.length > 0) out.line(columns(rows));
  out.line(`${input.dryRun ? "Would remove" : "Removed"} ${count(removed.length, "file")} of ${bundleId}`);
  if (!input.dryRun) remindOfClients(context, removed);
  return 0;
}
