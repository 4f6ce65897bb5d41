import type { ProbeContext } from "../context.ts";
import type { Runs } from "../runs/store.ts";
import { callbackDestination, type Destination, postSigned, slackDestination } from "./destinations.ts";
import type { Fetch } from "./post.ts";
import type { Report } from "./report.ts";
import { type PendingReport, Sender } from "./sender.ts";
import { plainMessage } from "./slack_message.ts";

/** Reports wait in `outbox/` until they are taken, with a sender for the callback and another for Slack. */
export class Outbox {
  private readonly senders: Sender[];
  private readonly lastAlarms = new Map<Destination, number>();

  constructor(private readonly probe: ProbeContext, runs: Runs, private readonly post: Fetch) {
    this.senders = [callbackDestination(probe, post), slackDestination(probe, post)].map((destination) =>
      new Sender(probe, runs, destination, (entry, error) => this.alarm(destination, entry, error))
    );
  }

  get size(): number {
    return this.senders.reduce((sum, { waiting }) => sum + waiting.size, 0);
  }

  /** Reports whose last attempt failed. */
  get failures(): number {
    return this.senders.flatMap(({ waiting }) => [...waiting.values()]).filter(({ attempts }) => attempts)
      .length;
  }

  /** Resumes what an earlier process left. */
  resume(): void {
    for (const sender of this.senders) sender.resume();
  }

  add(report: Report): void {
    for (const sender of this.senders) sender.add(report);
  }

  async close(): Promise<void> {
    await Promise.all(this.senders.map((sender) => sender.close()));
  }

  private async alarm(to: Destination, { title, sessionKey }: PendingReport, error: string): Promise<void> {
    const { settings: { alarmUrl, alarmMinIntervalSeconds, slackWebhookUrl }, now, log } = this.probe;
    if (!alarmUrl || now() - (this.lastAlarms.get(to) ?? -Infinity) < alarmMinIntervalSeconds) return;
    this.lastAlarms.set(to, now());
    const waiting = this.size;
    const text =
      `keryx probe cannot deliver the report "${title}" to ${to.name}: ${error}. Reports waiting: ${waiting}.`;
    // The title is the alert's, and must mention nobody there either.
    const isSlack = new URL(alarmUrl).host === new URL(slackWebhookUrl || "https://hooks.slack.com").host;
    const payload = isSlack ? plainMessage(text) : { text, session_key: sessionKey, error, waiting };
    await postSigned(this.probe, this.post, alarmUrl, payload)
      .catch(() => log("The alarm could not be delivered either"));
  }
}
