import { VERSION } from "../../version.ts";
import { type AuditReport, CHECKS, type Severity } from "./finding.ts";

const LEVELS = { critical: "error", high: "error", medium: "warning", low: "note" } as const;
/** GitHub's code scanning sorts alerts by this score. */
const SCORES: Record<Severity, string> = { critical: "9.5", high: "8.0", medium: "5.0", low: "2.0" };

/** In a SARIF message, square brackets make a link and braces a placeholder. */
function plainText(text: string): string {
  return text.replace(/[\\[\]]/g, "\\$&").replace(/[{}]/g, "$&$&");
}

function toLocation(path: string, line?: number): object {
  const uri = (path.startsWith("/") ? "file://" : "") + path.split("/").map(encodeURIComponent).join("/");
  return { physicalLocation: { artifactLocation: { uri }, region: line && { startLine: line } } };
}

/**
 * The report as a SARIF 2.1.0 log. `faults` are errors found outside the audit, such as a wrong checksum. Allowed
 * findings are left out, since GitHub's code scanning ignores `suppressions` and would open an alert for each.
 */
export function toSarif(
  { findings, unscanned }: Pick<AuditReport, "findings" | "unscanned">,
  faults: readonly { reason: string; message: string; path: string }[] = [],
): object {
  const rules = Object.entries(CHECKS).map(([id, [severity, text]]) => ({
    id,
    shortDescription: { text },
    defaultConfiguration: { level: LEVELS[severity] },
    properties: { tags: ["security"], "security-severity": SCORES[severity] },
  }));
  const results = findings.filter(({ suppressed }) => !suppressed).map((
    { id, check, severity, surface, path, location, message, evidence },
  ) => ({
    ruleId: check,
    ruleIndex: rules.findIndex((rule) => rule.id === check),
    level: LEVELS[severity],
    message: { text: plainText(`${message}: ${evidence}`) },
    locations: [toLocation(path, location.line)],
    partialFingerprints: { "keryxFindingId/v1": id },
    suppressions: [],
    properties: { severity, surface },
  }));
  const faultResults = faults.map(({ reason, message, path }) => ({
    ruleId: reason,
    level: "error",
    message: { text: plainText(message) },
    locations: [toLocation(path, 1)],
  }));
  const toolExecutionNotifications = unscanned.map(({ path, reason }) => ({
    level: "error",
    message: { text: plainText(`Could not be scanned: ${reason}`) },
    locations: [toLocation(path)],
  }));
  return {
    $schema: "https://json.schemastore.org/sarif-2.1.0.json",
    version: "2.1.0",
    runs: [{
      tool: { driver: { name: "keryx", version: VERSION, rules } },
      invocations: [{ executionSuccessful: unscanned.length === 0, toolExecutionNotifications }],
      results: [...faultResults, ...results],
    }],
  };
}
