// Where reports go, and what each receiver's refusals mean.
import type { ProbeContext } from "../context.ts";
import type { TurnRecord } from "../runs/records.ts";
import { type Fetch, NotTaken, postJson } from "./post.ts";
import type { Report } from "./report.ts";
import { signatureHeaders } from "./signature.ts";
import { buildSlackMessage, type SlackMessage } from "./slack_message.ts";

/** What to do with a report that was not taken. */
export interface Remedy {
  /** `drop` if it never will be taken, and `hold` until the address works again. */
  action: "retry" | "drop" | "hold";
  /** The receiver asked to be sent nothing at all for this long. */
  waitSeconds?: number;
}

export interface Destination {
  name: "the callback" | "Slack";
  url: string;
  /** Comes before a report's id in the name of its file in `outbox/`. */
  prefix: "" | "slack/";
  statusField: "return_status" | "slack_status";
  atOnce: number;
  /** The rest after each attempt. */
  gapMs: number;
  format(report: Report, turn?: TurnRecord): unknown;
  send(payload: unknown, id: string): Promise<void>;
  remedy(error: unknown): Remedy;
}

export function postSigned(
  { settings, now }: ProbeContext,
  post: Fetch,
  url: string,
  payload: unknown,
  headers: Record<string, string> = {},
): Promise<void> {
  const body = JSON.stringify(payload);
  return postJson(post, url, body, {
    headers: { ...signatureHeaders(settings.returnSecret, body, now()), ...headers },
  });
}

export function callbackDestination(probe: ProbeContext, post: Fetch): Destination {
  const url = probe.settings.returnUrl;
  return {
    name: "the callback",
    url,
    prefix: "",
    statusField: "return_status",
    atOnce: 4,
    gapMs: 0,
    format: (report) => report,
    send: (payload, id) => postSigned(probe, post, url, payload, { "Idempotency-Key": id }),
    remedy: () => ({ action: "retry" }),
  };
}

function slackRemedy(error: unknown): Remedy {
  if (!(error instanceof NotTaken)) return { action: "retry" };
  const { status, code, retryAfter } = error;
  if (retryAfter || status === 429) {
    return { action: "retry", waitSeconds: /^\d+$/.test(retryAfter ?? "") ? Number(retryAfter) : 30 };
  }
  if (status >= 500 || status === 408) return { action: "retry" };
  // Slack also answers 400 to some addresses that it does not know.
  const isBadMessage = status === 400 && !/token|service|team|hook|channel/.test(code);
  return { action: isBadMessage || status === 413 ? "drop" : "hold" };
}

export function slackDestination({ settings }: ProbeContext, post: Fetch): Destination {
  const url = settings.slackWebhookUrl;
  // A channel's link, pasted in place of the webhook, answers 200 too.
  const postMessage = (message: unknown) =>
    postJson(post, url, JSON.stringify(message), { refusesPages: true });
  return {
    name: "Slack",
    url,
    prefix: "slack/",
    statusField: "slack_status",
    atOnce: 1,
    gapMs: 1000,
    format: (report, turn) => buildSlackMessage(report, settings.publicUrl, turn),
    send: (payload) =>
      postMessage(payload).catch((error) => {
        if (!(error instanceof NotTaken && error.code.includes("blocks"))) throw error;
        // Not all of Slack's limits on blocks are documented, and the verdict alone is better than nothing.
        return postMessage({ ...payload as SlackMessage, blocks: undefined });
      }),
    remedy: slackRemedy,
  };
}
