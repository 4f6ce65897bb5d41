import { isFromPrompts } from "../../knowledge/own_words.ts";
import type { Host } from "../../store/host.ts";
import { lessonPath, promptChoicePath, promptTracesPath } from "../../store/layout.ts";
import { readLessons, withLearnLock } from "../records/store.ts";

/** Opts out, and deletes the traces and the undecided candidates. Returns how many candidates went. */
export function disablePrompts(host: Host): Promise<number> {
  const { system, roots } = host;
  system.remove(promptChoicePath(roots));
  return withLearnLock(host, "project", () => {
    system.remove(promptTracesPath(roots));
    const undecided = readLessons(host, "project").lessons
      .filter((lesson) => lesson.status === "candidate" && isFromPrompts(lesson));
    for (const { id } of undecided) system.remove(lessonPath(roots, "project", id));
    return undecided.length;
  });
}
