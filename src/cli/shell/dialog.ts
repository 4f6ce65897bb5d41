// What the shell does with each line.
import { projectHooks, trustHooks } from "../../agent/hooks/trust.ts";
import { findLastRequest } from "../../agent/loop/compaction.ts";
import { type Goal, parseGoal } from "../../agent/run/goal.ts";
import type { Run } from "../../agent/run/run.ts";
import { agentMarker } from "../../security/consent.ts";
import { toRefusals, UsageError } from "../../refusal.ts";
import { count, oneLine } from "../../text/strings.ts";
import { columns, dim, wrapForeign } from "../../terminal/output.ts";
import type { Console } from "./console.ts";
import { HELP } from "./help.ts";
import { History } from "./history.ts";
import type { Launch } from "./launch.ts";
import { openRun } from "./open_run.ts";
import { CATCH_UP, costTable, showEnding, showWrapUps, totalsLine } from "./report.ts";
import { describeHooks, TRUST_QUESTION } from "./trust.ts";

/** In an agent's shell nobody is asked, and the hooks stay untrusted. */
async function offerTrust({ context }: Launch, console: Console): Promise<void> {
  const project = projectHooks(context);
  if (project.trusted || project.commands.length === 0 || agentMarker(context.env)) return;
  console.view.gap();
  console.view.say(describeHooks(context, project));
  if (await console.choose(`${TRUST_QUESTION} [y]es  [n]o`, ["y", "n", "enter"]) === "y") {
    trustHooks(context, project.digest);
    console.view.say("Trusted.");
  }
}

export class Dialog {
  readonly history: History;

  private constructor(private readonly launch: Launch, private readonly console: Console, private run: Run) {
    this.history = new History(launch.context);
  }

  /** Only with `mayAsk`, when no prompt is on the screen yet, is the person asked to trust hooks. */
  static async open(launch: Launch, console: Console, mayAsk: boolean): Promise<Dialog> {
    if (mayAsk) await offerTrust(launch, console);
    const dialog = new Dialog(launch, console, await openRun(launch, console.view, console));
    await dialog.run.start();
    dialog.recap();
    return dialog;
  }

  /** Whatever goes wrong is shown, and the shell goes on. */
  async handleLine(line: string): Promise<void> {
    const { view } = this.console;
    this.history.add(line);
    try {
      await this.dispatch(line);
    } catch (error) {
      if (error instanceof DOMException && error.name === "AbortError") view.notice("Stopped.");
      else for (const refusal of toRefusals(error)) view.refusal(refusal);
    }
  }

  close(): Promise<void> {
    return this.closeRun(CATCH_UP);
  }

  private async dispatch(line: string): Promise<void> {
    const { console, launch } = this;
    // A line that begins with a path, such as /etc/hosts, is a request.
    const [, word, rest = ""] = /^\/([a-z?]+)(?:\s+(.*))?$/is.exec(line) ?? [];
    if (word === undefined) return this.turn(line.trim());
    if (/^goal$/i.test(word)) return this.turn(parseGoal(rest));
    switch (line.trim().toLowerCase()) {
      case "/review":
        showWrapUps(console.view, await this.run.handover.flush());
        this.mentionWaiting();
        return (await import("./review.ts")).review(launch.context, console);
      case "/compact":
        if (!await console.stoppable((signal) => this.run.conversation.compact(signal))) {
          return console.view.notice("There is nothing to compact yet.");
        }
        return console.view.say(totalsLine(launch.meter, this.run), dim);
      case "/cost":
        return console.view.say(costTable(launch.meter, this.run));
      case "/new":
      case "/clear":
        return this.startNewSession();
      case "/help":
      case "/?":
        return console.view.say(columns(HELP, "  "));
      default:
        throw new UsageError(
          `${oneLine(line, 40)} is not a command`,
          "See /help. To send it as a request, put a space before it.",
        );
    }
  }

  private async turn(request: string | Goal): Promise<void> {
    const { view } = this.console;
    showEnding(view, await this.console.stoppable((signal) => this.run.turn(request, signal)));
    view.say(totalsLine(this.launch.meter, this.run), dim);
  }

  private async startNewSession(): Promise<void> {
    const { launch, console } = this;
    const flags = { ...launch.flags, resume: undefined };
    const next = await openRun({ ...launch, flags }, console.view, console);
    await this.closeRun().finally(() => this.run = next);
    await next.start();
    console.view.say("New session.", dim);
  }

  private async closeRun(how?: string): Promise<void> {
    const { view } = this.console;
    const { sessionId, conversation } = this.run;
    showWrapUps(view, await this.run.close(), how);
    this.mentionWaiting();
    if (sessionId && conversation.messages.length) {
      view.say(`Resume with: keryx shell --resume ${sessionId.slice(0, 8)}`, dim);
    }
  }

  private mentionWaiting(): void {
    if (!this.run.handover.waiting) return;
    this.console.view.notice(
      "Earlier work is kept, and is proposed once this session completes another turn.",
    );
  }

  private recap(): void {
    const { view } = this.console;
    const { messages } = this.run.conversation;
    if (messages.length === 0) return;
    view.gap();
    view.say(`Resumed with ${count(messages.length, "message")}. The last exchange:`, dim);
    const asked = findLastRequest(messages);
    const answer = messages.slice(asked + 1).findLast(({ role, content }) => role === "assistant" && content);
    view.say(wrapForeign(`> ${oneLine(messages[asked]?.content ?? "", 200)}`, view.width), dim);
    view.say(wrapForeign(oneLine(answer?.content ?? "(It had no answer yet.)", 400), view.width), dim);
    view.gap();
  }
}
