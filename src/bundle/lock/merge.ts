// `sync --merge`: git cannot merge two sources that were added next to each other.
import { Refusal } from "../../refusal.ts";
import { LOCK_FILE } from "../../store/layout.ts";
import { sortedJson } from "../../text/strings.ts";

/** The sources of both sides. One that they pin differently is for a person to decide. */
export function mergeSources<T>(ours: Record<string, T>, theirs: Record<string, T>): Record<string, T> {
  const disputed = Object.keys(ours)
    .filter((name) => Object.hasOwn(theirs, name) && sortedJson(ours[name]) !== sortedJson(theirs[name]));
  if (disputed.length === 0) return { ...ours, ...theirs };
  throw new Refusal(
    "lock-merge-conflict",
    `The two sides of the merge pin ${disputed.join(", ")} differently`,
    `Take one side's lock and files with \`git checkout --ours\` or \`--theirs\`, then run \`keryx sync --upgrade\`.`,
    LOCK_FILE,
  );
}
