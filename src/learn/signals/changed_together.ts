// Files that nearly always change together.
import { basename } from "pathe";
import * as z from "zod";
import { appendToGroup } from "../../text/groups.ts";
import { literalGlob } from "../guard/match.ts";
import { codeSpan } from "./command.ts";
import type { Session, ToolCall } from "./sessions.ts";
import { type Occurrence, type Signal, type SignalDraft, toEvidence } from "./signal.ts";

const MIN_SESSIONS = 4;
/** Of the sessions that change either file of a pair, this share changes both. */
const MIN_SHARE = 0.7;
/** A session that edits more files is a sweep, in which everything changes together. */
const MAX_FILES_PER_SESSION = 40;
const MAX_GROUP = 4;
/** More groups than this would fill the inbox with a map of the project. */
const MAX_SHOWN = 2;
/** One piece of work touches the same files for a day or two. A habit outlasts that. */
const MIN_DAYS = 3;
/** The word stands by itself, as in `a_test.go`, `a.spec.ts` and `ATests.cs`, and not in `latest.ts`. */
const TEST_FILE = /(?:(?<![a-zA-Z])(?:conftest|test|spec)|Test|Spec|(?<![A-Z])TEST)s?(?![a-z])/;

/** By file: its first edit in each session. */
type Edits = Map<string, Map<string, ToolCall>>;

/** By two files, sorted and joined by a line end: an edit from each session that changed both. */
type Pairs = Map<string, ToolCall[]>;

function indexEdits(sessions: readonly Session[]): { edits: Edits; pairs: Pairs } {
  const edits: Edits = new Map();
  const lists = sessions.map(({ calls }) =>
    new Map(calls.flatMap((call) => (call.facts.files ?? []).map((file) => [file, call] as const)).reverse())
  ).filter(({ size }) => size <= MAX_FILES_PER_SESSION);
  for (const files of lists) {
    for (const [file, call] of files) {
      edits.set(file, (edits.get(file) ?? new Map()).set(call.sessionId, call));
    }
  }
  const pairs: Pairs = new Map();
  for (const files of lists) {
    const busy = [...files.keys()].filter((file) => edits.get(file)!.size >= MIN_SESSIONS).sort();
    for (const [at, a] of busy.entries()) {
      for (const b of busy.slice(at + 1)) appendToGroup(pairs, `${a}\n${b}`, files.get(b)!);
    }
  }
  return { edits, pairs };
}

/** Groups in which every two files are a close pair, the most often seen first. */
function findGroups(edits: Edits, pairs: Pairs): { files: string[]; calls: ToolCall[] }[] {
  const isClose = (a: string, b: string) => {
    const both = pairs.get([a, b].sort().join("\n"))?.length ?? 0;
    return both >= MIN_SESSIONS && both >= MIN_SHARE * (edits.get(a)!.size + edits.get(b)!.size - both);
  };
  const groups: { files: string[]; calls: ToolCall[] }[] = [];
  for (const [key, calls] of [...pairs].sort((a, b) => b[1].length - a[1].length)) {
    const pair = key.split("\n") as [string, string];
    if (!isClose(...pair)) continue;
    const group = groups.find(({ files }) => pair.some((file) => files.includes(file)));
    const newcomer = pair.find((file) => !group?.files.includes(file));
    if (!group) groups.push({ files: pair, calls });
    else if (
      newcomer && group.files.length < MAX_GROUP && group.files.every((file) => isClose(file, newcomer))
    ) {
      group.files.push(newcomer);
    }
  }
  return groups;
}

function draftLessons(edits: Edits, pairs: Pairs): SignalDraft[] {
  return findGroups(edits, pairs).map(({ files, calls }, rank) => {
    const [first, ...others] = files.toSorted((a, b) =>
      edits.get(b)!.size - edits.get(a)!.size || a.length - b.length
    );
    const days = new Set(calls.map(({ at }) => at.slice(0, 10))).size;
    // Every agent knows to look at a file's own test.
    const isThin = days < MIN_DAYS || files.some((file) => TEST_FILE.test(basename(file)));
    return {
      domain: "architecture",
      key: files.slice(0, 2).join(" "),
      minSessions: MIN_SESSIONS,
      trigger: `When changing ${codeSpan(first)}`,
      action: `Update ${
        others.map((file) => codeSpan(file)).join(" and ")
      } with it: they nearly always change together.`,
      usefulness: rank >= MAX_SHOWN || (isThin && calls.length <= MIN_SESSIONS) ? 0.4 : isThin ? 0.5 : 0.7,
      pattern: { files },
      mentions: files.map((file) => basename(file)),
      evidence: calls.map((call) =>
        toEvidence(call, `${files.slice(0, 2).map((file) => basename(file)).join(" and ")} were both edited`)
      ),
    };
  });
}

/** A session that changes some of the files and not the others may have forgotten them. */
function findOccurrences(files: readonly string[], edits: Edits): Occurrence[] {
  const all = files.flatMap((file) => [...edits.get(file)?.values() ?? []]);
  return [...Map.groupBy(all, ({ sessionId }) => sessionId).values()].map((calls) => ({
    kind: calls.length > 1 ? "followed" : "mistake",
    call: calls[0]!,
  }));
}

export const changedTogether: Signal<{ files: string[] }> = {
  names: ["changed-together"],
  patternSchema: z.object({ files: z.array(z.string()) }),
  conditions: ({ files }) => ({ remind: { paths: files.map((file) => `./${literalGlob(file)}`) } }),
  read(sessions) {
    const { edits, pairs } = indexEdits(sessions);
    return { drafts: draftLessons(edits, pairs), occurrences: ({ files }) => findOccurrences(files, edits) };
  },
};
