// Reads the person's prompts from transcripts where they lie, and drafts lessons from them.
import type { History } from "../../clients/client.ts";
import type { TimedActivity } from "../../clients/transcript.ts";
import { type Refusal, toRefusals } from "../../refusal.ts";
import { sha256 } from "../../store/digest.ts";
import type { Host } from "../../store/host.ts";
import { isWithin } from "../../store/paths.ts";
import { memoize } from "../../text/memoize.ts";
import type { Draft } from "../candidates/draft.ts";
import { digestKey } from "../capture/key.ts";
import { maskProse } from "../capture/mask.ts";
import { createObserver } from "../capture/observe.ts";
import { factText } from "../capture/privacy.ts";
import { readActivities } from "../history/activities.ts";
import { fileId, findProjectTop, findTranscripts, normalizeFolder } from "../history/find.ts";
import { readLessons } from "../records/store.ts";
import { collectPrompts } from "./collect.ts";
import { habitDrafts } from "./drafts.ts";
import { findHabits } from "./habits.ts";
import { type DigestFunction, readStatements, type Statement } from "./statements.ts";
import { readTraces, saveTraces } from "./traces.ts";

const MAX_SENTENCE = 380;

export interface PromptSource {
  histories: readonly History[];
  /** Without it, the clients' own transcripts of this project. */
  path?: string;
  /** A UTC day: what was said before it is left out. */
  since?: string;
  /** Also reads the transcripts that have not grown since the last run. */
  reread?: boolean;
}

export interface PromptFindings {
  prompts: number;
  drafts: Draft[];
  /** Call once the drafts are stored, and only for a person who has opted in. */
  saveTraces(): void;
}

function keyedDigest(host: Host): DigestFunction {
  const key = digestKey(host.system, host.roots);
  return memoize((text: string) => sha256(`${key}\n${text}`).slice(0, 12));
}

/** A transcript that is read again gives the same statements, which take the place of their traces. */
const statementKey = ({ sessionId, origins, marks }: Statement) => [sessionId, origins[0], marks].join();

/** Nothing of a session that began outside the project. */
function* ifBegunInProject(host: Host, activities: Iterable<TimedActivity>): Generator<TimedActivity> {
  let isOwn = false;
  for (const activity of activities) {
    isOwn ||= findProjectTop(host, activity.cwd ?? "") !== undefined;
    if (!isOwn) return;
    yield activity;
  }
}

/** Needs read access to the transcripts, and write access to the capture folder for its key. */
export async function readPrompts(
  host: Host,
  { histories, path, since = "", reread }: PromptSource,
  skip: (why: Refusal) => void,
): Promise<PromptFindings> {
  const digest = keyedDigest(host);
  const stored = readTraces(host);
  const statements = new Map<string, Statement>(stored.traces.map((trace) => [statementKey(trace), trace]));
  const sizes = { ...stored.sizes };
  const folders = new Set<string>();
  let prompts = 0;
  let changed = false;
  for (const history of histories) {
    const newReader = await history.loadReader();
    for (const transcript of findTranscripts(host, history, path)) {
      try {
        const info = host.system.stat(transcript.path);
        const name = digest(transcript.path);
        if (!info || (!reread && sizes[name] === info.size)) continue;
        const reader = newReader(fileId(transcript), transcript.cwd);
        const all = readActivities(host.system, reader, transcript.path);
        const activities = path === undefined ? ifBegunInProject(host, all) : all;
        for (const prompt of collectPrompts(activities, info.mtime ?? host.now())) {
          if (prompt.at < since) continue;
          prompts++;
          if (prompt.cwd) folders.add(normalizeFolder(prompt.cwd));
          for (const statement of readStatements(prompt, digest)) {
            statements.set(statementKey(statement), statement);
          }
        }
        sizes[name] = info.size;
        changed = true;
      } catch (error) {
        toRefusals(error).forEach(skip);
      }
    }
  }

  const { home, projects } = createObserver(host).places;
  // A session from elsewhere had a project of its own: the outermost folder that it ran in.
  const tops = [...folders].filter((it) => !isWithin(it, home));
  const foreign = tops.filter((it) => ![...projects, ...tops].some((top) => top !== it && isWithin(top, it)));
  const places = { home, projects: [...projects, ...foreign] };
  const all = [...statements.values()];
  const habits = (prompts > 0 ? findHabits(all) : []).flatMap((habit) => {
    const text = factText(habit.text, places, maskProse, MAX_SENTENCE);
    return text === undefined ? [] : [{ ...habit, text }];
  });
  return {
    prompts,
    drafts: habitDrafts(habits, readLessons(host, "project").lessons, digest),
    saveTraces() {
      if (changed) saveTraces(host, { ...stored, sizes }, all);
    },
  };
}
