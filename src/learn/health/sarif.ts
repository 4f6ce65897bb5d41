import * as z from "zod";
import { Refusal } from "../../refusal.ts";
import { tryParseJson } from "../../store/jsonl.ts";
import { isJsonTooDeep, TOO_DEEP } from "../../text/limits.ts";
import { invalidReport, type ReportIssue } from "./report.ts";

// Many serializers write null for a property that has no value.
const words = z.object({ text: z.string().nullish() }).nullish();
const rule = z.object({
  id: z.string().nullish(),
  shortDescription: words,
  help: words,
  messageStrings: z.record(z.string(), words).nullish(),
});
const component = z.object({ name: z.string().nullish(), rules: z.array(rule).nullish() });
const result = z.object({
  ruleId: z.string().nullish(),
  ruleIndex: z.number().nullish(),
  rule: z.object({ id: z.string().nullish(), index: z.number().nullish() }).nullish(),
  kind: z.string().nullish(),
  level: z.string().nullish(),
  baselineState: z.string().nullish(),
  suppressions: z.array(z.object({ status: z.string().nullish() })).nullish(),
  message: z.object({
    text: z.string().nullish(),
    id: z.string().nullish(),
    arguments: z.array(z.string()).nullish(),
  }),
  fixes: z.array(z.object({ description: words })).nullish(),
  locations: z.array(z.object({
    physicalLocation: z.object({ artifactLocation: z.object({ uri: z.string().nullish() }).nullish() })
      .nullish(),
  })).nullish(),
});
const run = z.object({
  tool: z.object({ driver: component, extensions: z.array(component).nullish() }),
  results: z.array(result).nullish(),
  invocations: z.array(z.object({ executionSuccessful: z.boolean().nullish() })).nullish(),
});
const log = z.object({ runs: z.array(run).nullable() });

/** A clean run has an empty list of results. Some tools leave that out, and some call any run with findings failed. */
function hasFailed({ results, invocations }: z.infer<typeof run>): boolean {
  const outcomes = invocations?.map(({ executionSuccessful }) => executionSuccessful) ?? [];
  if (results?.length) return false;
  return results === null || outcomes.includes(false) || (results === undefined && !outcomes.includes(true));
}

function isOpen({ kind, level, baselineState, suppressions }: z.infer<typeof result>): boolean {
  const suppressed = suppressions?.some(({ status }) => (status ?? "accepted") === "accepted");
  return (kind ?? "fail") === "fail" && level !== "none" && baselineState !== "absent" && !suppressed;
}

/**
 * Where advice should be, many tools put a page of documentation, a link or the message again. A fix that
 * quotes a name is about one place only.
 */
function findRuleAdvice(described?: z.infer<typeof rule>, fix?: string | null): string | undefined {
  const help = described?.help?.text;
  const isAdvice = (text: string) =>
    text.length <= 300 && /\S \S/.test(text) && !/https?:|\n|\{\w*\}/.test(text.trim());
  if (help && help !== described?.shortDescription?.text && isAdvice(help)) return help;
  return fix && !/[`'"]/.test(fix) && isAdvice(fix) ? fix : undefined;
}

function uriToPath(uri: string): string {
  const path = uri.replace(/^file:\/\/[^/]*(\/(?=[A-Z]:))?/i, "");
  try {
    return decodeURIComponent(path);
  } catch {
    return path;
  }
}

function readIssues({ tool, results }: z.infer<typeof run>): ReportIssue[] {
  const components = [tool.driver, ...tool.extensions ?? []];
  const rules = new Map(components.flatMap(({ rules }) => rules ?? []).map((rule) => [rule.id, rule]));
  return (results ?? []).filter(isOpen).flatMap((result) => {
    const id = result.ruleId ?? result.rule?.id ??
      tool.driver.rules?.[result.ruleIndex ?? result.rule?.index ?? -1]?.id ?? undefined;
    const rule = id === undefined ? undefined : rules.get(id);
    const { text, id: template, arguments: values } = result.message;
    const message =
      (text || rule?.messageStrings?.[template ?? ""]?.text || rule?.shortDescription?.text || id)
        ?.replace(/\{(\d+)\}/g, (all, at) => values?.[Number(at)] ?? all);
    if (!message) return [];
    const uri = result.locations?.[0]?.physicalLocation?.artifactLocation?.uri;
    return {
      kind: "lint" as const,
      message,
      suggestedAction: findRuleAdvice(rule, result.fixes?.[0]?.description?.text),
      tool: tool.driver.name ?? undefined,
      rule: id,
      file: uri ? uriToPath(uri) : undefined,
    };
  });
}

/** The results that are open: not passed, suppressed or gone since the baseline. */
export function readSarif(text: string, name: string): ReportIssue[] {
  const value = tryParseJson(text);
  if (value === undefined) {
    throw invalidReport(name, isJsonTooDeep(text) ? TOO_DEEP : "it is cut off, or is not JSON");
  }
  const { data, error } = log.safeParse(value);
  if (error) {
    const { path, message } = error.issues[0]!;
    throw invalidReport(name, `it is not SARIF (${path.join(".")}: ${message})`);
  }
  const failed = data.runs?.find(hasFailed);
  if (data.runs && !failed) return data.runs.flatMap(readIssues);
  throw new Refusal(
    "health-run-failed",
    `${name} reports a failed run: ${failed?.tool.driver.name ?? "the tool"} gave no results`,
    "Run the tool again, and see why it stopped. Nothing was recorded.",
    name,
  );
}
