// An edit that is undone, or rewritten, soon after it was made. Only digests of the text are known.
import * as z from "zod";
import { appendToGroup } from "../../text/groups.ts";
import type { Session, ToolCall } from "./sessions.ts";
import { type Occurrence, oncePerSession, type Signal, toEvidence, toOccurrences } from "./signal.ts";

const MAX_TURNS_APART = 3;
/** Such a lesson can name the file, but not what was wrong with the edit. */
const USEFULNESS = 0.3;

/** A later edit that removes exactly what an earlier one added. */
interface Redo {
  call: ToolCall;
  earlier: ToolCall;
  isRevert: boolean;
}

function editedFile({ facts }: ToolCall): string {
  return facts.files?.[0] ?? "";
}

function redosIn({ calls }: Session): Redo[] {
  const byText = new Map<string, ToolCall[]>();
  const redos: Redo[] = [];
  for (const call of calls) {
    if (!call.edit || call.edit.addedDigest === call.edit.removedDigest) continue;
    const { pathDigest, removedDigest, addedDigest } = call.edit;
    const wrote = byText.get(pathDigest + removedDigest) ?? [];
    const undone = wrote.findLast(({ edit }) => edit!.removedDigest === addedDigest);
    const earlier = undone ?? wrote.at(-1);
    if (earlier) redos.push({ call, earlier, isRevert: undone !== undefined });
    appendToGroup(byText, pathDigest + addedDigest, call);
  }
  return redos;
}

/** A change that one session took back, made again in another and left standing. */
function madeAgain(reverts: readonly Redo[], edits: readonly ToolCall[]): Occurrence[] {
  const change = ({ edit }: ToolCall) => `${edit!.removedDigest}${edit!.addedDigest}`;
  const takenBack = new Map(reverts.map(({ earlier }) => [change(earlier), earlier.at]));
  const reverting = new Set(reverts.map(({ call }) => call.sessionId));
  const kept = edits.filter((call) =>
    !reverting.has(call.sessionId) && call.at > (takenBack.get(change(call)) ?? call.at)
  );
  return toOccurrences("against", kept, "The change that had been undone was made again, and kept");
}

interface Kind {
  name: string;
  counts(redo: Redo): boolean;
  trigger(file: string): string;
  action: string;
  note: string;
}

/** Both signals read the same pairs, so they are found once for a window. */
const known = new WeakMap<readonly Session[], { redos: Redo[]; edits: Map<string, ToolCall[]> }>();

function editsIn(sessions: readonly Session[]): { redos: Redo[]; edits: Map<string, ToolCall[]> } {
  const found = known.get(sessions) ?? {
    redos: sessions.flatMap(redosIn),
    edits: Map.groupBy(sessions.flatMap(({ calls }) => calls.filter((call) => call.edit)), editedFile),
  };
  known.set(sessions, found);
  return found;
}

function editSignal({ name, counts, trigger, action, note }: Kind): Signal<{ file: string }> {
  return {
    names: [name],
    patternSchema: z.object({ file: z.string() }),
    read(sessions) {
      const { redos: all, edits } = editsIn(sessions);
      const redos = Map.groupBy(all.filter(counts), ({ call }) => editedFile(call));
      return {
        drafts: [...redos].map(([file, ofFile]) => ({
          domain: "workflow",
          key: file,
          trigger: trigger(file ? `\`${file}\`` : "a file outside the project"),
          action,
          usefulness: USEFULNESS,
          pattern: { file },
          evidence: oncePerSession(ofFile).map(({ call }) => toEvidence(call, note)),
        })),
        occurrences({ file }) {
          const ofFile = redos.get(file) ?? [];
          const made = edits.get(file) ?? [];
          return [
            ...toOccurrences("mistake", ofFile.map(({ call }) => call)),
            ...toOccurrences("followed", made),
            ...madeAgain(ofFile.filter(({ isRevert }) => isRevert), made),
          ];
        },
      };
    },
  };
}

export const revertedEdit = editSignal({
  name: "reverted-edit",
  counts: ({ isRevert }) => isRevert,
  trigger: (file) => `When about to change ${file}`,
  action: "Check first what relies on the present code: an edit to this file had to be undone.",
  note: "An edit was made, then undone exactly",
});

export const repeatedCorrection = editSignal({
  name: "repeated-correction",
  counts: ({ call, earlier, isRevert }) => !isRevert && call.turn - earlier.turn <= MAX_TURNS_APART,
  trigger: (file) => `When writing new code in ${file}`,
  action:
    "Read the code around it first and follow its conventions: a first attempt here had to be rewritten.",
  note: "An edit was made, then rewritten",
});
