import { readAllowlist } from "./allowlist.ts";
import type { ProbeContext } from "./context.ts";
import { isQuoted, QUOTES_HINT } from "./settings.ts";
import { readMcpList } from "./sources/mcp_list.ts";

export interface Notice {
  topic: "runbooks" | "budget" | "approvals" | "access" | "reports" | "runtime" | "settings";
  text: string;
}

/** What is off, or set to no effect. Start-up prints these, and the console shows them. */
export function listNotices({ settings, host: { env }, system }: ProbeContext): Notice[] {
  const notices: Notice[] = [];
  const say = (topic: Notice["topic"], when: unknown, text: string) => when && notices.push({ topic, text });
  const allowlist = readAllowlist(system, settings.remediationAllowlist);
  const hasModel = Object.keys(env).some((name) =>
    env[name]?.trim() && /^(ANTHROPIC_(API_KEY|AUTH_TOKEN)|CLAUDE_CODE_(OAUTH_TOKEN|USE_.*))$/.test(name)
  );
  say(
    "runbooks",
    !settings.autoDistillMax,
    "Distilling is off. Set HOOKPROBE_AUTO_DISTILL_MAX to have runbooks written.",
  );
  say("budget", !settings.budgetUsd, "Spending has no limit. Set HOOKPROBE_BUDGET_USD.");
  say(
    "reports",
    !settings.returnUrl && !settings.slackWebhookUrl,
    "Reports are not sent anywhere. Set HOOKPROBE_SLACK_WEBHOOK_URL or HOOKPROBE_RETURN_URL.",
  );
  say(
    "reports",
    settings.slackWebhookUrl && !settings.publicUrl,
    "Slack messages have no link to the run. Set HOOKPROBE_PUBLIC_URL.",
  );
  say(
    "reports",
    settings.returnUrl.startsWith("https://hooks.slack.com/"),
    "Slack refuses the callback's format. Move the address from HOOKPROBE_RETURN_URL to HOOKPROBE_SLACK_WEBHOOK_URL.",
  );
  say(
    "reports",
    settings.returnUrl && !settings.returnSecret,
    "Reports are not signed. Set HOOKPROBE_RETURN_SECRET.",
  );
  say(
    "approvals",
    !allowlist.patterns,
    "No fix can run. Set HOOKPROBE_REMEDIATION_ALLOWLIST to a file that lists the allowed commands.",
  );
  say(
    "approvals",
    allowlist.broken.length,
    `The remediation allowlist has an invalid regular expression on line ${allowlist.broken.join(", ")}.`,
  );
  const queries = readAllowlist(system, settings.queryAllowlist);
  say(
    "settings",
    queries.broken.length,
    `The query allowlist has an invalid regular expression on line ${queries.broken.join(", ")}.`,
  );
  const files = { REMEDIATION: settings.remediationAllowlist, QUERY: settings.queryAllowlist };
  for (const [name, path] of Object.entries(files)) {
    say(
      "settings",
      path && !system.exists(path),
      `HOOKPROBE_${name}_ALLOWLIST names ${path}, which does not exist.`,
    );
  }
  say("access", !settings.token, "Any local program can approve and edit. Set HOOKPROBE_TOKEN.");
  say(
    "access",
    !settings.eventSecret,
    "Any local program can send events and button presses. Set HOOKPROBE_EVENT_SECRET.",
  );
  say("runtime", settings.runtime === "replay", "This is a rehearsal: scripts stand in for the model.");
  say(
    "runtime",
    settings.runtime === "claude" && !hasModel,
    "Runs will fail without ANTHROPIC_API_KEY or CLAUDE_CODE_OAUTH_TOKEN.",
  );
  for (const problem of readMcpList(settings, { system, env }).problems) say("settings", true, problem);
  for (const [name, value] of Object.entries(env)) {
    say("settings", name.startsWith("HOOKPROBE_") && isQuoted(value), `${name} is in quotes. ${QUOTES_HINT}`);
  }
  for (const name of settings.unknown) say("settings", true, `${name} is set, and has no effect.`);
  return notices;
}
