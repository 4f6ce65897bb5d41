// Which workspace a session is bound to, and what it proposes there when a piece of work ends.
import { redactSecrets } from "../../security/scan.ts";
import { Refusal, toRefusal } from "../../refusal.ts";
import { clip, oneLine } from "../../text/strings.ts";
import { MAX_SEED_CHARS, type Seed, type Work } from "../session/records.ts";
import type { Session } from "../session/session.ts";
import type { WorkspaceRef, Workspaces } from "./ports.ts";

export const DEFAULT_KIND = "memory-entry";
/** Each is a proposal that a person must read. */
const MAX_SEEDS = 8;

/** What became of one draft. With neither id nor error, it had no workspace. */
export interface WrapUp {
  kind: string;
  workspaceId?: string;
  proposalId?: string;
  error?: string;
}

interface Draft {
  kind: string;
  note?: string;
  text: string;
}

/** One for each of the model's seeds, so that each is decided by itself; without any, its closing words. */
function draftProposals({ seeds, text, request }: Work): Draft[] {
  if (seeds.length) return seeds.map(({ kind = DEFAULT_KIND, text }) => ({ kind, text }));
  return [{ kind: DEFAULT_KIND, note: request, text }];
}

export class Handover {
  workspace?: WorkspaceRef;
  /** The user named the workspace of this turn, so the model cannot move it. */
  pinned = false;
  readonly changedFiles = new Set<string>();
  /** Since the last turn that completed. A turn that is stopped leaves it for the next. */
  private turn: { goal?: string; bound?: boolean; ranCommand?: boolean; changed?: boolean; seeds: Seed[] };
  /** Oldest first. It is on the slate too, so that neither a kill nor a stopped turn loses it. */
  private pending: Work[];

  constructor(private readonly workspaces: Workspaces | undefined, private readonly session?: Session) {
    const { workspaceId, course, seeds = [], pending = [] } = session?.slate ?? {};
    this.workspace = workspaces?.list().find(({ id }) => id === workspaceId);
    const waiting = pending.flatMap((work) => work.seeds.map(({ id }) => id));
    this.turn = { goal: course?.goal, seeds: seeds.filter(({ id }) => !waiting.includes(id)) };
    this.pending = pending;
  }

  /** Finished work waits to be proposed. */
  get waiting(): boolean {
    return this.pending.length > 0;
  }

  /** True if this changed the binding. */
  bind(workspace: WorkspaceRef): boolean {
    if (this.pinned || workspace.id === this.workspace?.id) return false;
    this.workspace = workspace;
    this.turn.bound = true;
    this.session?.updateSlate({ workspaceId: workspace.id });
    return true;
  }

  /** Begins a turn in the workspace that the user named, if they named one. */
  pin(workspace: WorkspaceRef | undefined): void {
    this.pinned = false;
    if (workspace) this.bind(workspace);
    this.pinned = workspace !== undefined;
  }

  setCourse(goal: string, flowRef?: string): void {
    this.turn.goal = goal;
    this.session?.updateSlate({ course: { goal, flowRef } });
  }

  ranCommand(): void {
    this.turn.ranCommand = true;
  }

  changedFile(path: string): void {
    this.turn.changed = true;
    this.changedFiles.add(path);
    this.session?.touch(path);
  }

  addSeed(text: string, kind: string): void {
    if (this.turn.seeds.length >= MAX_SEEDS) {
      throw new Refusal("too-many-seeds", `A turn leaves at most ${MAX_SEEDS} seeds`, "Go on without more.");
    }
    this.turn.seeds.push(this.session?.addSeed(text, kind) ?? { id: "", ts: "", text, kind });
  }

  /**
   * Marks the session completed. A goal, a seed or the first work in a workspace is proposed at once.
   * Follow-ups gather until the topic moves or `flush`, so that each small edit is not a proposal.
   */
  async completeTurn(request: string, outcome: string, isGoal: boolean): Promise<WrapUp[]> {
    const { goal, bound, ranCommand, changed, seeds } = this.turn;
    this.turn = { seeds: [] };
    const workspaceId = this.workspace?.id;
    const last = this.pending.at(-1);
    const continues = last !== undefined && !goal && last.seeds.length === 0 &&
      (last.workspaceId ?? workspaceId) === workspaceId;
    // A question after a goal was stopped does not finish that goal.
    const worked = this.workspaces &&
      (isGoal || changed || seeds.length > 0 || (ranCommand && (bound || goal)));
    if (worked) {
      const earlier = continues ? last : undefined;
      const text = [earlier?.text, redactSecrets(outcome).trim()].filter(Boolean).join("\n\n");
      this.setPending([...this.pending.filter((work) => work !== earlier), {
        workspaceId,
        request: earlier?.request ?? oneLine(redactSecrets(goal ?? request), 160),
        text: clip(text, MAX_SEED_CHARS),
        seeds,
      }]);
    }
    if (goal) this.session?.updateSlate({ course: { flowRef: this.session.slate.course.flowRef } });
    this.session?.finish();
    const gathering = worked ? !goal && !bound && seeds.length === 0 : continues;
    return await this.flush(gathering ? 1 : 0);
  }

  /** Proposes what is pending, except the newest few. Only a completed session can be proposed from. */
  async flush(keepNewest = 0): Promise<WrapUp[]> {
    const { session, workspaces } = this;
    if (!workspaces || (session && session.summary.status !== "completed")) return [];
    const wrapUps: WrapUp[] = [];
    while (this.pending.length > keepNewest) {
      wrapUps.push(...await this.propose(workspaces, this.pending[0]!));
      this.setPending(this.pending.slice(1));
    }
    const tried = wrapUps.filter(({ workspaceId }) => workspaceId);
    if (tried.length) session?.recordWrapUp(tried);
    return wrapUps;
  }

  private setPending(pending: Work[]): void {
    this.pending = pending;
    this.session?.updateSlate({ pending });
  }

  private async propose(workspaces: Workspaces, work: Work): Promise<WrapUp[]> {
    const { session } = this;
    const { workspaceId } = work;
    const drafts = draftProposals(work);
    if (!session) return [{ kind: drafts[0]!.kind, workspaceId, error: "the session is not archived" }];
    if (!workspaceId) {
      session.recordUnbound(
        drafts.map(({ kind, text, note = "" }) => ({ kind, seeds: [{ text: text || note }] })),
      );
      return drafts.map(({ kind }) => ({ kind }));
    }
    const outcomes: WrapUp[] = [];
    for (const draft of drafts) {
      const outcome = await workspaces.propose({ ...draft, workspaceId, sessionId: session.id }).then(
        (proposalId) => ({ proposalId }),
        (error) => ({ error: toRefusal(error).message }),
      );
      outcomes.push({ kind: draft.kind, workspaceId, ...outcome });
    }
    // What stays on the slate is tried again after a resume.
    const proposed = work.seeds.filter((_, at) => outcomes[at]!.proposalId).map(({ id }) => id);
    session.updateSlate({ seeds: session.slate.seeds.filter(({ id }) => !proposed.includes(id)) });
    return outcomes;
  }
}
