// Plays real transcripts to the guard: whole commands and outputs, as a client's hook would hand them over.
import { readFileSync } from "node:fs";
import { claude } from "../../src/clients/claude/client.ts";
import type { TimedActivity } from "../../src/clients/transcript.ts";
import type { Lesson } from "../../src/knowledge/lesson.ts";
import { buildObservation } from "../../src/learn/capture/observation.ts";
import { loadCallParser, toCall } from "../../src/learn/guard/call.ts";
import { matchCondition } from "../../src/learn/guard/match.ts";
import { commandReader } from "../../src/learn/signals/command.ts";
import { type Failure, findFailures } from "../../src/learn/signals/mistakes/failures.ts";
import { parseCommandLine } from "../../src/text/shell/parse.ts";

export interface PlayedCall {
  session: string;
  isShell: boolean;
  failure?: Failure;
  /** By the lesson's mode, whether or not the agent had been told before. */
  denied: boolean;
  answered: boolean;
}

const parseCall = await loadCallParser();
const parse = commandReader();

export async function readTranscript(path: string): Promise<TimedActivity[]> {
  const reader = (await claude.history!.loadReader())(path, undefined);
  return readFileSync(path, "utf8").split("\n").flatMap((line) =>
    line && reader.read(JSON.parse(line)) || []
  );
}

/** Each call that ran to its end. */
export function play(activities: readonly TimedActivity[], lessons: readonly Lesson[]): PlayedCall[] {
  const places = { projects: [activities.find(({ cwd }) => cwd)?.cwd ?? "/"], home: "/home/dev" };
  const project = { identity: "", identityKind: "path-hash", displayName: "" } as const;
  const observer = { key: "", project, places, parse: parseCommandLine };
  const matching = (activity: TimedActivity) => {
    const call = parseCall(toCall(activity, places));
    return lessons.filter(({ condition, action }) => condition && matchCondition(condition, call, action));
  };
  return activities.flatMap((activity) => {
    const { event, sessionId, declined, blocked } = activity;
    if ((event !== "tool-complete" && event !== "tool-failed") || declined) return [];
    const { facts = {}, edit } = buildObservation(activity, observer, new Date()) ?? {};
    const call = { sessionId, at: "", file: "", line: 0, turn: 0, facts, edit };
    const [failure] = findFailures([{ id: sessionId, startedAt: "", calls: [call] }], parse);
    const before = matching({ ...activity, event: "tool-start" });
    return {
      session: sessionId,
      isShell: facts.commands !== undefined,
      failure,
      denied: before.some(({ mode }) => mode !== "remind"),
      // No hook follows a call that the client refused.
      answered: !blocked && matching(activity).length > 0,
    };
  });
}
