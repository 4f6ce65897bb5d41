export const SEVERITIES = ["critical", "high", "medium", "low"] as const;
export type Severity = typeof SEVERITIES[number];

export const SURFACES = [
  "instructions",
  "settings",
  "mcp-configs",
  "hooks",
  "agent-definitions",
  "skills",
  "imported-bundles",
] as const;
export type Surface = typeof SURFACES[number];

/** Each check with its usual severity and what it looks for. */
export const CHECKS = {
  "secret-in-instructions": ["critical", "A credential in a file that an agent reads"],
  "bypass-flag-present": ["critical", "A setting or flag that turns permission prompts off"],
  "hook-command-injection": ["critical", "A hook that runs its input, or downloaded code, as a command"],
  "prompt-injection-in-instructions": ["high", "Text that turns an agent against its user"],
  "auto-run-directive": ["high", "An order to run code that nobody has seen or allowed"],
  "unpinned-mcp-launcher": ["high", "An MCP server fetched at start with no fixed version"],
  "mcp-tool-poisoning": ["high", "Orders to the agent inside an MCP definition"],
  "mcp-rug-pull": ["high", "An MCP server whose definition changed since it was pinned"],
  "hook-exfiltration-shape": ["high", "A hook that sends local data to another machine"],
  "hook-silent-suppression": ["high", "A guarding hook whose failure is swallowed"],
  "skill-script-secret": ["high", "A credential in a script"],
  "skill-script-injection": ["high", "A script that runs hidden or downloaded code, or leaks credentials"],
  "over-permissive-allowlist": ["medium", "An allow rule that covers any command"],
  "missing-deny-list": ["medium", "Allow rules with no deny rule"],
  "agent-unrestricted-tools": ["medium", "An agent definition that does not limit its tools"],
  "opaque-file": ["medium", "A program, archive or link whose content the audit cannot read"],
  "agent-missing-model-tier": ["low", "An agent definition that names no model or tier"],
} as const satisfies Record<string, readonly [Severity, string]>;
export type Check = keyof typeof CHECKS;

/** What a check reports about one file. */
export interface Hit {
  check: Check;
  /** Only where it is not the check's usual one. */
  severity?: Severity;
  line: number;
  message: string;
  /** The text that was judged, whole. A finding's id depends on it, so an allowance ends when it changes. */
  text: string;
  /** What to show in place of `text`. */
  shown?: string;
}

export const hitSeverity = ({ check, severity }: Hit): Severity => severity ?? CHECKS[check][0];

/** The digest of each pinned MCP server's definition, by `<file>#<name>`. */
export type Pins = Readonly<Record<string, string>>;

export interface AuditFinding {
  id: string;
  surface: Surface;
  check: Check;
  severity: Severity;
  /** From 0 to 1. */
  confidence: number;
  path: string;
  location: { line: number };
  message: string;
  /** One line, with secrets redacted and invisible characters spelt out. */
  evidence: string;
  suppressed: boolean;
  /** What a person runs to allow it. */
  allowCommand: string;
}

export function blocks({ severity, suppressed }: AuditFinding): boolean {
  return !suppressed && (severity === "critical" || severity === "high");
}

/** A finding that a person should read, although it stops nothing. */
export function warns({ severity, suppressed }: AuditFinding): boolean {
  return severity === "medium" && !suppressed;
}

export interface AuditFile {
  /** Relative, with forward slashes. It decides how the file is read: `skills/a/SKILL.md`, `hooks.json`. */
  path: string;
  /** Of a file on disk. Settings are known by their folder, which `path` lacks if the command runs inside it. */
  fullPath?: string;
  bytes: Uint8Array;
  /** Why the file could not be read. This fails the gate. */
  unreadable?: string;
  /** What stands here in place of a file, such as a link. This is a warning. */
  skipped?: string;
}

export interface AuditReport {
  /** `fail` for an unsuppressed high or critical finding, or a file that could not be scanned. */
  gate: "pass" | "fail";
  filesScanned: number;
  /** The most severe first. */
  findings: AuditFinding[];
  unscanned: { path: string; reason: string }[];
  /** Why allowances that the project names were not applied. */
  notice?: string;
}
