import { buildBundle } from "../../bundle/export/build.ts";
import { requireFreeOutput, writeBundle } from "../../bundle/export/write.ts";
import { skipWarnings } from "../../bundle/format/files.ts";
import { bundleIdSchema } from "../../bundle/format/manifest.ts";
import { spellingWarnings } from "../../bundle/format/paths.ts";
import { isVersion } from "../../bundle/format/version.ts";
import type { BundleScope, Kind } from "../../bundle/places.ts";
import { unmatchedWarnings } from "../../bundle/select.ts";
import { UsageError } from "../../refusal.ts";
import { dim } from "../../terminal/output.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { contentsSummary, nameWithVersion, printWarnings } from "./report.ts";

interface Input {
  out: string;
  scope: BundleScope;
  include: string[];
  kind: Kind[];
  id: string | undefined;
  version: string | undefined;
  targetHarness: string[];
  json: boolean;
}

function creationTime({ env: { SOURCE_DATE_EPOCH: epoch }, now }: Context): Date {
  if (!epoch) return now();
  if (/^\d{1,11}$/.test(epoch)) return new Date(Number(epoch) * 1000);
  throw new UsageError(
    `SOURCE_DATE_EPOCH is ${epoch}, not a number of seconds`,
    "Try `git log -1 --format=%ct`.",
  );
}

export async function exportBundle(input: Input, context: Context): Promise<void> {
  const { out, system } = context;
  if (input.id !== undefined && !bundleIdSchema.safeParse(input.id).success) {
    throw new UsageError(
      "--id must be one line of 1 to 200 characters, and not `adopted`",
      "Choose a name such as `house-rules`.",
    );
  }
  if (input.version !== undefined && !(input.version.length <= 200 && isVersion(input.version))) {
    throw new UsageError(
      `--version ${input.version} is not a version`,
      "Write it as 2, 1.4.0 or 2.0.0-rc.1.",
    );
  }
  const outPath = context.path(input.out);
  requireFreeOutput(system, outPath);
  const built = await buildBundle(context, {
    ...input,
    kinds: input.kind,
    targetHarnesses: input.targetHarness,
    createdAt: creationTime(context),
  });
  const { manifest: { bundleId, version }, items, skipped } = built;
  await writeBundle(system, outPath, built, {
    reproducible: Boolean(context.env.SOURCE_DATE_EPOCH),
    progress: out.progress,
  });

  const paths = items.map(({ path }) => path);
  const warnings = [...unmatchedWarnings(input.include, paths), ...spellingWarnings(paths)];
  if (input.json) {
    return out.json({ ok: true, bundleId, version, outPath, entries: items.length, skipped, warnings });
  }
  printWarnings(out, [...warnings, ...skipWarnings(skipped)]);
  out.line(`Exported ${nameWithVersion(built.manifest)} to ${input.out}`);
  out.line(dim(`${count(items.length, "file")}: ${contentsSummary(items)}`));
}
