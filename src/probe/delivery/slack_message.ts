// A report as a Slack message: the verdict, the alert, the fix, the link, then as much evidence as fits.
import { oneLine } from "../../text/strings.ts";
import { utcMinute } from "../context.ts";
import { extractConclusion, parseJsonReport } from "../runs/conclusion.ts";
import { BUDGET_PREFIX } from "../runs/failure.ts";
import { type Proposal, proposedSteps, REMEDIATION_BLOCK } from "../runs/proposal.ts";
import type { TurnRecord } from "../runs/records.ts";
import type { Report } from "./report.ts";
import { notificationText, slackText, toMrkdwn } from "./slack_text.ts";

/** Slack takes 3,000 characters in a text, and about 13,000 in all of a message's blocks. These add up to less. */
const MAX = { verdict: 700, alert: 500, action: 200, commands: 2600, link: 1000, evidence: 2500 };

type TextObject = { type: "mrkdwn"; text: string; verbatim: true } | {
  type: "plain_text";
  text: string;
  emoji: false;
};
type Block = { type: "section"; text: TextObject } | { type: "context"; elements: TextObject[] };
export type SlackMessage = typeof LITERAL & { text: string; blocks?: Block[] };

/** Turns off what Slack would make of the top-level `text`, and previews. */
const LITERAL = { mrkdwn: false, parse: "none", unfurl_links: false, unfurl_media: false } as const;

const section = (text: string): Block[] =>
  text ? [{ type: "section", text: { type: "mrkdwn", text, verbatim: true } }] : [];
const context = (text: string): Block[] =>
  text ? [{ type: "context", elements: [{ type: "plain_text", text, emoji: false }] }] : [];

export function plainMessage(text: string): SlackMessage {
  return { text: notificationText(text, MAX.verdict + MAX.alert), ...LITERAL };
}

/** A command is shown whole or not at all, since someone may copy it. */
function fixBlocks(steps: Proposal["steps"]): Block[] {
  const commands = steps.map(({ command }) => slackText(command));
  if (commands.join("").length > MAX.commands) return section("*Proposed fix:* too long to show here.");
  return steps.flatMap(({ action, risk }, at) => {
    const label = steps.length > 1 ? `Proposed fix, step ${at + 1}` : "Proposed fix";
    const reason = slackText(oneLine(action.replaceAll("`", "'"), MAX.action), MAX.action);
    return section(`*${label}* (${risk} risk)${reason && `: ${reason}`}\n\`\`\`${commands[at]}\`\`\``);
  });
}

function renderLink({ meta, analysis }: Report, publicUrl: string, hasFix: boolean): string {
  const run = `${publicUrl}/ui#/runs/${encodeURIComponent(meta.session_key.toWellFormed())}`;
  const [url, label] = analysis.event_type === "check" || run.length > MAX.link
    ? [`${publicUrl}/ui`, "Open the console"]
    : [run, hasFix ? "Review the fix" : "Open the run"];
  return `<${slackText(url).replaceAll("|", "%7C")}|${label}>`;
}

function splitReport(text: string): { verdict: string; evidence: string } {
  const verdict = extractConclusion(text).trim();
  const json = parseJsonReport(text);
  if (typeof json.summary === "string") {
    const lines = [json.evidence, json.next_checks].flat().filter((line) => typeof line === "string");
    return { verdict: verdict.replace(BUDGET_PREFIX, "Over budget: "), evidence: lines.join("\n") };
  }
  // A verdict that is cut short is given again, whole.
  const at = verdict.length < MAX.verdict ? text.indexOf(verdict) : -1;
  return { verdict, evidence: at < 0 ? text : text.slice(at + verdict.length) };
}

function describeTurn({ analysis }: Report, turn: TurnRecord | undefined): string | undefined {
  if (analysis.event_type === "remediation") return "outcome of the fix";
  if (turn?.kind === "follow-up") return `answer to “${oneLine(turn.message, 120)}”`;
  return turn?.kind === "refire" ? "fired again" : undefined;
}

export function buildSlackMessage(report: Report, publicUrl: string, turn?: TurnRecord): SlackMessage {
  const { meta, analysis, report: { text } } = report;
  const { steps, refused } = proposedSteps(text);
  const { verdict, evidence } = splitReport(steps ? text.replace(REMEDIATION_BLOCK, "") : text);
  const title = meta.alert_name.slice(0, -` · ${analysis.event_type}`.length);
  const alert = [title, meta.importance, describeTurn(report, turn)].filter(Boolean).join(" · ");
  return {
    ...plainMessage(`${oneLine(verdict.replace(/\*\*|`/g, ""), MAX.verdict)} (${alert})`.trim()),
    blocks: [
      ...section(toMrkdwn(verdict, MAX.verdict)),
      ...context(slackText(`${alert} · ${utcMinute(meta.timestamp)}`, MAX.alert)),
      ...steps ? fixBlocks(steps) : section(refused ? `*No fix is offered:* ${refused}.` : ""),
      ...section(publicUrl && renderLink(report, publicUrl, steps !== undefined)),
      ...section(toMrkdwn(evidence, MAX.evidence)),
    ],
  };
}
