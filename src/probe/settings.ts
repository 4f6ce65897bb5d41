// The `HOOKPROBE_*` variables.
import { join, resolve } from "pathe";
import { Refusal, Refusals } from "../refusal.ts";
import type { Env } from "../store/host.ts";
import type { Roots } from "../store/roots.ts";
import { probeDir } from "../store/layout.ts";
import { splitCredentials } from "./url_credentials.ts";

const RUNTIMES = ["claude", "builtin", "replay"] as const;
export const SOURCES = ["Prometheus", "Alertmanager", "Loki"] as const;

export interface SourceSettings {
  name: typeof SOURCES[number];
  /** What its variables begin with, such as `HOOKPROBE_LOKI`. */
  variable: string;
  url: string;
  token: string;
  tenant: string;
}

/** `docker run --env-file` keeps the quotes that a shell and systemd remove. */
export const isQuoted = (value = "") => /^(["']).*\1$/.test(value.trim());
export const QUOTES_HINT = "Remove the quotes, which count as part of the value.";

/** Reads each kind of value. A malformed one is noted, since a typo must not turn the budget off. */
function reader(env: Env, cwd: string, problems: Refusal[]) {
  const unread = new Set(Object.keys(env).filter((name) => name.startsWith("HOOKPROBE_") && env[name]));
  function text(name: string): string {
    unread.delete(`HOOKPROBE_${name}`);
    return env[`HOOKPROBE_${name}`]?.trim() ?? "";
  }
  const bad = (name: string, wanted: string) =>
    problems.push(
      new Refusal(
        "invalid-setting",
        `HOOKPROBE_${name} must be ${wanted}`,
        isQuoted(text(name)) ? QUOTES_HINT : "Correct or unset the variable.",
      ),
    );
  const list = (name: string) => text(name).split(/[,\s]+/).filter(Boolean);
  return {
    unread,
    text,
    list,
    path: (name: string) => text(name) ? resolve(cwd, text(name)) : undefined,
    whole(name: string, fallback: number, min = 0, max = 2_000_000_000): number {
      const value = Number(text(name) || fallback);
      if (/^\d*$/.test(text(name)) && value >= min && value <= max) return value;
      bad(name, `a whole number from ${min} to ${max}, not "${text(name)}"`);
      return fallback;
    },
    decimal(name: string, fallback: number): number {
      const value = Number(text(name) || fallback);
      if (/^(\d+\.?\d*|\.\d+)?$/.test(text(name)) && (value > 0 || fallback === 0)) return value;
      bad(name, `a positive number such as 2.5, not "${text(name)}"`);
      return fallback;
    },
    host(name: string): string {
      const given = text(name).replace(/^(?!\[).*:.*$/, "[$&]");
      if (/^([\w.-]+|\[[\w:.]+\])$/.test(given) && URL.canParse(`http://${given}`)) {
        return new URL(`http://${given}`).hostname;
      }
      if (given) bad(name, `a host name or an address, without a port, not "${text(name)}"`);
      return "127.0.0.1";
    },
    url(name: string): string {
      if (text(name) && !(/^https?:\/\//i.test(text(name)) && URL.canParse(text(name)))) {
        bad(name, "an http or https URL");
      }
      return text(name);
    },
    /** An address that others are shown, so it may carry no credential. */
    publicUrl(name: string): string {
      const given = this.url(name);
      if (/[?#]|^[^/]*\/\/[^/]*@/.test(given) || given.length > 500) {
        bad(name, "the service's address alone, such as https://probe.example.com, with no token, ? or #");
      }
      return URL.canParse(given) ? new URL(given).href.replace(/\/(ui\/?)?$/, "") : "";
    },
    /** Empty if the source has no URL. Its other variables then have no effect. */
    source(name: SourceSettings["name"]): SourceSettings[] {
      const key = name.toUpperCase();
      const url = this.url(`${key}_URL`);
      if (!URL.canParse(url)) return [];
      const [token = "", tenant = ""] = [`${key}_QUERY_TOKEN`, `${key}_TENANT`].map((header) => {
        if (/[^ -~]/.test(text(header))) bad(header, "one line of ASCII characters");
        return text(header);
      });
      if (token && splitCredentials(url).authorization) {
        bad(`${key}_QUERY_TOKEN`, "unset if the URL has a user");
      }
      return [{ name, variable: `HOOKPROBE_${key}`, url, token: token.replace(/^Bearer +/i, ""), tenant }];
    },
    choices<T extends string>(name: string, known: readonly T[]): T[] {
      const given = list(name).map((word) => word.toLowerCase());
      const stray = given.find((word) => !known.includes(word as T));
      if (stray) bad(name, `one of ${known.join(", ")}, not "${stray}"`);
      return stray ? [] : given as T[];
    },
  };
}

function buildSettings(read: ReturnType<typeof reader>, roots: Roots) {
  const levels = read.list("ESCALATE_LEVELS").map((level) => level.toLowerCase());
  const skills = read.list("SKILLS");
  const week = 7 * 86_400;
  return {
    /** As a URL spells it: an IPv6 address is in brackets. */
    host: read.host("HOST"),
    port: read.whole("PORT", 8088, 0, 65_535),
    workdir: read.path("WORKDIR") ?? probeDir(roots),
    /** A work folder that the operator names is all theirs. */
    isWorkdirNamed: read.path("WORKDIR") !== undefined,
    token: read.text("TOKEN"),
    eventSecret: read.text("EVENT_SECRET"),
    alertmanagerToken: read.text("ALERTMANAGER_TOKEN"),
    returnUrl: read.url("RETURN_URL"),
    returnSecret: read.text("RETURN_SECRET"),
    slackWebhookUrl: read.url("SLACK_WEBHOOK_URL"),
    /** Where people reach the console, without a slash at its end. */
    publicUrl: read.publicUrl("PUBLIC_URL"),
    alarmUrl: read.url("ALARM_URL"),
    alarmMinIntervalSeconds: read.whole("ALARM_MIN_INTERVAL_SECONDS", 600),
    escalateLevels: levels.length ? levels : ["critical", "high"],
    runtime: read.choices("RUNTIME", RUNTIMES)[0] ?? RUNTIMES[0],
    /** Empty leaves the choice to the runtime. */
    model: read.text("MODEL"),
    maxTurns: read.whole("MAX_TURNS", 32, 1),
    maxConcurrent: read.whole("MAX_CONCURRENT", 2, 1),
    maxQueue: read.whole("MAX_QUEUE", 1000, 1),
    defaultTimeoutSeconds: read.whole("DEFAULT_TIMEOUT_SECONDS", 900, 1, week),
    maxTimeoutSeconds: read.whole("MAX_TIMEOUT_SECONDS", 1800, 1, week),
    budgetUsd: read.decimal("BUDGET_USD", 0),
    budgetWindowHours: read.decimal("BUDGET_WINDOW_HOURS", 24),
    coalesceWindowSeconds: read.whole("COALESCE_WINDOW_SECONDS", 1800),
    autoDistillMax: read.whole("AUTO_DISTILL_MAX", 0),
    remediationAllowlist: read.path("REMEDIATION_ALLOWLIST"),
    queryAllowlist: read.path("QUERY_ALLOWLIST"),
    sources: SOURCES.flatMap((name) => read.source(name)),
    mcpConfig: read.path("MCP_CONFIG"),
    proposalTtlSeconds: read.whole("PROPOSAL_TTL_SECONDS", 86_400, 1),
    /** The folder of the user layer, if that layer is on. */
    userSkills: read.choices("SETTING_SOURCES", ["project", "user", "local"]).includes("user")
      ? read.path("USER_SKILLS") ?? join(roots.home, ".claude/skills")
      : undefined,
    /** The only skills that a run may load. Undefined for all. */
    skills: skills.length === 0 || skills.join().toLowerCase() === "all" ? undefined : skills,
    bashTimeoutMs: read.whole("BASH_TIMEOUT_MS", 120_000, 1),
    bashMaxTimeoutMs: read.whole("BASH_MAX_TIMEOUT_MS", 600_000, 1),
    retentionDays: read.decimal("RETENTION_DAYS", 0),
    sessionDays: read.decimal("SESSION_DAYS", 7),
    /** Names of further variables for the agent, and for approved commands. */
    agentEnv: read.list("AGENT_ENV"),
    remediationEnv: read.list("REMEDIATION_ENV"),
    replayDir: read.path("REPLAY_DIR"),
    replayStepMs: read.whole("REPLAY_STEP_MS", 350),
    /** Variables with the prefix that are no setting: typos, and hookprobe's for what keryx does not do. */
    unknown: [...read.unread].sort(),
  };
}
export type Settings = ReturnType<typeof buildSettings>;

/** The settings, with defaults in place of malformed values, and what was wrong with those. */
export function parseSettings(env: Env, roots: Roots): { settings: Settings; problems: Refusal[] } {
  const problems: Refusal[] = [];
  return { settings: buildSettings(reader(env, roots.cwd, problems), roots), problems };
}

export function readSettings(env: Env, roots: Roots): Settings {
  const { settings, problems } = parseSettings(env, roots);
  if (problems.length) throw new Refusals(problems);
  return settings;
}

/** In `HOOKPROBE_ESCALATE_LEVELS`. It also takes an alert that has no level. */
export const EVERY_LEVEL = "*";

export function isEscalated({ escalateLevels }: Settings, level: string): boolean {
  return escalateLevels.includes(level) || escalateLevels.includes(EVERY_LEVEL);
}

export function describeLevels({ escalateLevels }: Settings): string {
  return escalateLevels.includes(EVERY_LEVEL)
    ? "every alert is investigated"
    : `only ${escalateLevels.join(", ")} alerts are investigated (HOOKPROBE_ESCALATE_LEVELS)`;
}

export function isLoopback(host: string): boolean {
  return /^(localhost|127(\.(25[0-5]|2[0-4]\d|1?\d?\d)){3}|\[::1\])$/.test(host);
}

/** Off loopback, an empty token or secret would leave paid runs and approvals open to the network. */
export function requireSafeAddress({ host, token, eventSecret }: Settings): void {
  const missing = [!token && "HOOKPROBE_TOKEN", !eventSecret && "HOOKPROBE_EVENT_SECRET"].filter(Boolean);
  if (isLoopback(host) || missing.length === 0) return;
  throw new Refusal(
    "unprotected-address",
    `${host} is not a loopback address, and the service would listen there without ${missing.join(" and ")}`,
    "Set both to long random values, or unset HOOKPROBE_HOST.",
  );
}

/** The project layer of skills, in the work folder. Runbooks are written there. */
export const SKILLS_FOLDER = ".claude/skills";

/** Where `probe demo` and `probe check` keep their throw-away work folders, away from any real one. */
export function demoFolder(roots: Roots): string {
  return join(roots.user, "probe-demo");
}
