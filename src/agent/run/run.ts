// One session of the agent, with or without a terminal.
import { Refusal, toRefusal } from "../../refusal.ts";
import { Blocked } from "../loop/blocked.ts";
import { requireRoom } from "../loop/compaction.ts";
import { Conversation } from "../loop/conversation.ts";
import type { Meter } from "../loop/meter.ts";
import type { Tool } from "../loop/tool.ts";
import type { SessionMessage } from "../session/records.ts";
import type { Session } from "../session/session.ts";
import { askUserTool } from "../tools/ask_user.ts";
import { type Delegate, subagentTool } from "../tools/subagent.ts";
import { forArchive, fromArchive } from "./archive.ts";
import { runRounds } from "./auto.ts";
import { buildBriefing } from "./briefing.ts";
import { Gate, type GateSetup } from "./gate.ts";
import type { Goal } from "./goal.ts";
import { Handover, type WrapUp } from "./handover.ts";
import type { Workspaces } from "./ports.ts";
import { type Binding, mainPrompt, note, requestNotes, subagentPrompt } from "./prompts.ts";
import { projectFileAccess, projectTools } from "./toolbox.ts";
import { workspaceTools } from "./workspace_tools.ts";

interface RunSetup extends GateSetup {
  meter: Meter;
  /** The most model requests for one request of the user's. */
  maxTurns: number;
  /** Absent outside a keryx project. */
  workspaces?: Workspaces;
  /** Absent if nothing is archived. */
  session?: Session;
  resumed: readonly SessionMessage[];
}

export type Ending =
  | { status: "completed"; answer: string; wrapUps: WrapUp[] }
  | { status: "interrupted" }
  | { status: "blocked"; blocked: Blocked }
  | { status: "failed"; refusal: Refusal };

export class Run {
  readonly handover: Handover;
  readonly conversation: Conversation;
  private readonly gate: Gate;
  private readonly briefing: string;
  /** Those that a subagent can be given too. */
  private readonly projectTools: Tool[];
  /** What hooks have said for the model since its last request. */
  private context: string[] = [];

  constructor(private readonly setup: RunSetup) {
    const { host, meter, workspaces, session, person, view, learning } = setup;
    const handover = this.handover = new Handover(workspaces, session);
    this.gate = new Gate(setup, session?.id ?? crypto.randomUUID(), ({ action }) => {
      if (action.needs === "bash") handover.ranCommand();
    });
    const fileAccess = projectFileAccess(host, setup.hooks);
    this.projectTools = projectTools(host, fileAccess, (name) => handover.changedFile(name));
    const { text, agents, problems } = buildBriefing(host, fileAccess, learning.lessons, meter.contextWindow);
    this.briefing = text;
    for (const problem of problems) view.notice(`Left out: ${problem}`);
    const allowed = person ? undefined : setup.allowances.rules;
    this.conversation = new Conversation({
      meter,
      system: mainPrompt(host, { briefing: text, workspaces: workspaces?.list(), allowed }),
      tools: [
        ...this.projectTools,
        askUserTool(person?.ask),
        subagentTool(agents, this.delegate),
        ...workspaces ? workspaceTools(workspaces, handover) : [],
      ],
      supervisor: {
        ...this.gate.supervisor(false),
        added: (messages) => session?.append(forArchive(messages)),
        compacted: (window) => session?.compact(forArchive(window)),
      },
    }, fromArchive(setup.resumed));
  }

  get sessionId(): string | undefined {
    return this.setup.session?.id;
  }

  async start(): Promise<void> {
    this.context = (await this.gate.fire({ event: "SessionStart" })).context;
  }

  /** One request of the user's, to its end. Throws only if the turn could not begin. */
  async turn(request: string | Goal, signal: AbortSignal): Promise<Ending> {
    const { session, meter, maxTurns } = this.setup;
    const goal = typeof request === "string" ? undefined : request;
    const text = goal?.text ?? request as string;
    requireRoom(text, meter.contextWindow);
    const chosen = goal?.workspace === undefined ? undefined : this.requireWorkspaces().find(goal.workspace);
    const submitted = await this.gate.fire({ event: "UserPromptSubmit", prompt: text }, signal);
    if (submitted.denial) throw new Refusal("prompt-denied", submitted.denial, "See `keryx hooks list`.");

    session?.begin(text);
    meter.allow(maxTurns);
    try {
      this.handover.pin(chosen);
      if (goal) this.handover.setCourse(text);
      const notes = [
        ...this.context.splice(0),
        ...submitted.context,
        ...requestNotes(goal, await this.binding()),
      ];
      const { handover, conversation, delegate } = this;
      conversation.add(...notes.length ? [note(notes.join("\n\n"))] : [], { role: "user", content: text });
      const answer = goal?.auto === undefined
        ? await conversation.run(signal)
        : await runRounds({ ...this.setup, handover, conversation, delegate }, text, goal.auto, signal);
      const wrapUps = await handover.completeTurn(text, answer, goal !== undefined);
      return { status: "completed", answer, wrapUps };
    } catch (error) {
      return this.stopped(error, signal);
    } finally {
      meter.allow(Infinity);
      this.context.push(...(await this.gate.fire({ event: "Stop" })).context);
    }
  }

  /** Proposes what is left, and ends the session. */
  async close(): Promise<WrapUp[]> {
    try {
      return await this.handover.flush();
    } finally {
      await this.gate.fire({ event: "SessionEnd" });
      this.setup.session?.close();
    }
  }

  /** Runs each task in a fresh conversation, under the same hooks, approvals and limit as the main one. */
  private readonly delegate: Delegate = async (delegation, signal) => {
    const { gate, setup: { host, meter } } = this;
    const { name: tool, task: prompt } = delegation;
    const { denial, context } = await gate.fire({ event: "SubagentStart", tool, prompt }, signal);
    if (denial) throw new Refusal("subagent-denied", denial, "Do the task yourself.");
    const conversation = new Conversation({
      meter,
      system: subagentPrompt(host, delegation, this.briefing),
      tools: this.projectTools.filter(({ name }) => delegation.tools.includes(name)),
      supervisor: gate.supervisor(true),
    }, [...context.map(note), { role: "user", content: prompt }]);
    let output: string | undefined;
    try {
      return output = await conversation.run(signal);
    } finally {
      await gate.fire({ event: "SubagentStop", tool, output });
    }
  };

  private stopped(error: unknown, signal: AbortSignal): Ending {
    const { session } = this.setup;
    if (signal.aborted) {
      this.context.push("The user stopped the last turn before it was finished.");
      session?.finish("interrupted");
      return { status: "interrupted" };
    }
    if (error instanceof Blocked) {
      session?.block(error.reason, error.message);
      return { status: "blocked", blocked: error };
    }
    const refusal = toRefusal(error);
    session?.block("other", refusal.message);
    return { status: "failed", refusal };
  }

  private requireWorkspaces(): Workspaces {
    if (this.setup.workspaces) return this.setup.workspaces;
    throw new Refusal("no-metaproject", "This folder has no workspaces", "Run `keryx init` first.");
  }

  private async binding(): Promise<Binding | undefined> {
    const { workspace, pinned } = this.handover;
    const { workspaces } = this.setup;
    const overview = workspace && pinned ? await workspaces?.overview(workspace.id, {}) : undefined;
    return workspaces && { workspace, overview };
  }
}
