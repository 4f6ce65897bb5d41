// Every signal that reads sessions, and what they say of lessons old and new.
import type { Lesson } from "../../knowledge/lesson.ts";
import { groupByEach } from "../../text/groups.ts";
import { FOLLOWED } from "../candidates/cost.ts";
import type { Draft, FollowUp } from "../candidates/draft.ts";
import { Instructions } from "../candidates/instructions.ts";
import { observationRef } from "../capture/files.ts";
import { changedTogether } from "./changed_together.ts";
import { commandReader } from "./command.ts";
import { recurringDiagnostic } from "./diagnostic/signal.ts";
import { repeatedCorrection, revertedEdit } from "./edits.ts";
import { failingToPassingTest } from "./failing_test.ts";
import { recurringMistake } from "./mistakes/signal.ts";
import { projectCommands } from "./project_commands.ts";
import type { Session } from "./sessions.ts";
import {
  type Conditions,
  evidenceBySession,
  type Occurrence,
  oncePerSession,
  type Signal,
  type SignalResult,
  toEvidence,
} from "./signal.ts";

export const SIGNALS: readonly Signal[] = [
  recurringMistake,
  projectCommands,
  changedTogether,
  recurringDiagnostic,
  failingToPassingTest,
  revertedEdit,
  repeatedCorrection,
];

function findSignal(name: string): Signal | undefined {
  return SIGNALS.find(({ names }) => names.includes(name));
}

function mistakesReinforce({ provenance }: Lesson): boolean {
  return findSignal(provenance.extractor)?.mistakesReinforce === true;
}

export function signalConditions(name: string, stored: unknown): Conditions {
  const signal = findSignal(name);
  const pattern = signal?.patternSchema?.safeParse(stored).data;
  return pattern ? signal.conditions?.(pattern) ?? {} : {};
}

function evidenceAgainst(occurrences: readonly Occurrence[]): Draft["evidence"] {
  return oncePerSession(occurrences.filter(({ kind }) => kind === "against"))
    .map(({ call, note }) => toEvidence(call, note, { kind: "contradiction" }));
}

function evidenceOfRepeats(occurrences: readonly Occurrence[]): Draft["evidence"] {
  const mistakes = occurrences.filter(({ kind }) => kind === "mistake");
  return evidenceBySession(mistakes.map(({ call }) => ({ call, note: "The mistake was made again" })));
}

/** What all signals read in one window of sessions. */
export class SignalResults {
  private readonly results: Map<Signal, SignalResult>;
  private readonly known = new Map<Lesson, Occurrence[] | undefined>();

  constructor(sessions: readonly Session[], instructions = new Instructions([])) {
    const parse = commandReader();
    this.results = new Map(SIGNALS.map((signal) => [signal, signal.read(sessions, parse, instructions)]));
  }

  /** Undefined for a lesson whose mistake sessions cannot show, such as one from a review comment. */
  occurrences(lesson: Lesson): Occurrence[] | undefined {
    if (!this.known.has(lesson)) {
      this.known.set(lesson, this.findOccurrences(lesson.provenance.extractor, lesson.signal?.pattern));
    }
    return this.known.get(lesson);
  }

  /** A draft about the same failed calls as a stored lesson is that lesson, however either is worded. */
  drafts(stored: readonly Lesson[]): Draft[] {
    const owners = this.lessonsByFailure(stored);
    const keyed = new Map(stored.map((it) => [`${it.provenance.extractor} ${it.signal?.key}`, it]));
    const all = [...this.results.values()].flatMap(({ drafts }) => drafts);
    const taken = new Set(all.flatMap(({ signal, key }) => keyed.get(`${signal} ${key}`) ?? []));
    return [...this.results].flatMap(([signal, { drafts }]) =>
      drafts.map((draft) => {
        const name = draft.signal ?? signal.names[0];
        const isFounded = draft.evidence.length >= (draft.minSessions ?? 1);
        const found = isFounded && this.findOccurrences(name, draft.pattern) || [];
        const against = evidenceAgainst(found);
        if (!signal.mistakesReinforce) {
          return { ...draft, signal: name, evidence: [...draft.evidence, ...against] };
        }
        const twin = keyed.get(`${name} ${draft.key}`) ?? findTwin(draft.evidence, owners, taken);
        const inFavour = draft.evidence.filter((item) =>
          !against.some((it) => it.sourceRef === item.sourceRef)
        );
        const evidence = [...inFavour, ...evidenceOfRepeats(found), ...against];
        return { ...draft, signal: name, id: twin?.id, evidence };
      })
    );
  }

  /**
   * Evidence for stored lessons, which outlive the sessions that taught them: what speaks against one, its
   * mistake made again, and each `informed` session that began after it was accepted and followed it.
   */
  followUps(
    informed: readonly Session[],
    lessons: readonly Lesson[],
    deliveredSince: ReadonlyMap<string, string>,
  ): FollowUp[] {
    const starts = new Map(informed.map(({ id, startedAt }) => [id, startedAt]));
    return lessons.flatMap((lesson) => {
      const live = lesson.status === "candidate" || lesson.status === "accepted";
      const occurrences = live && this.occurrences(lesson) || [];
      const since = deliveredSince.get(lesson.id);
      const spoiled = new Set(
        occurrences.flatMap(({ kind, call }) => kind === "followed" ? [] : call.sessionId),
      );
      const followed = since === undefined
        ? []
        : occurrences.filter(({ call }) =>
          !spoiled.has(call.sessionId) && (starts.get(call.sessionId) ?? "") > since
        );
      const evidence = [
        ...evidenceAgainst(occurrences),
        ...mistakesReinforce(lesson) ? evidenceOfRepeats(occurrences) : [],
        ...oncePerSession(followed).map(({ call }) => toEvidence(call, FOLLOWED)),
      ];
      return evidence.length > 0
        ? { signal: lesson.provenance.extractor, lessonId: lesson.id, evidence }
        : [];
    });
  }

  private findOccurrences(name: string, stored: unknown): Occurrence[] | undefined {
    const signal = findSignal(name);
    const pattern = signal?.patternSchema?.safeParse(stored).data;
    return pattern ? this.results.get(signal)!.occurrences?.(pattern) : undefined;
  }

  /** By the reference of a failed call: the lessons whose mistake it is, or that were founded on it. */
  private lessonsByFailure(stored: readonly Lesson[]): Map<string, Lesson[]> {
    return groupByEach(stored.filter(mistakesReinforce), (lesson) => [
      ...this.occurrences(lesson)?.flatMap(({ kind, call }) =>
        kind === "mistake" ? observationRef(call.file, call.line) : []
      ) ?? [],
      ...foundingFailures(lesson),
    ]);
  }
}

function foundingFailures({ evidence }: Lesson): string[] {
  return evidence.flatMap(({ sourceType, sourceRef }) => sourceType === "failure" ? sourceRef : []);
}

/** The lesson that shares most of the draft's failures. One that a person has decided comes first. */
function findTwin(
  evidence: Draft["evidence"],
  owners: ReadonlyMap<string, Lesson[]>,
  taken: Set<Lesson>,
): Lesson | undefined {
  const shared = new Map<Lesson, number>();
  for (const { sourceRef } of evidence) {
    for (const lesson of owners.get(sourceRef) ?? []) shared.set(lesson, (shared.get(lesson) ?? 0) + 1);
  }
  const isDecided = ({ status }: Lesson) => status !== "candidate" && status !== "expired";
  // One record holds one wording, so a second draft about a waiting lesson's failures becomes its own.
  const [twin] = [...shared]
    .filter(([lesson, n]) =>
      n * 2 >= Math.min(evidence.length, Math.max(foundingFailures(lesson).length, 3)) &&
      (isDecided(lesson) || !taken.has(lesson))
    )
    .sort(([a, inA], [b, inB]) => Number(isDecided(b)) - Number(isDecided(a)) || inB - inA)[0] ?? [];
  if (twin) taken.add(twin);
  return twin;
}
