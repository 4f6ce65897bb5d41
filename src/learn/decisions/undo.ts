// Takes back an accept or a reject that was made a moment ago, from the record as it stood before.
import type { Lesson } from "../../knowledge/lesson.ts";
import { textDigest } from "../../knowledge/lesson_text.ts";
import { Refusal } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { lessonPath } from "../../store/layout.ts";
import { renewOverflow } from "../delivery/overflow.ts";
import { renewGuardIndex } from "../guard/conditions.ts";
import { logDecision } from "../records/decisions.ts";
import { saveLesson } from "../records/store.ts";
import { withDecision } from "./checks.ts";
import { changeEntry } from "./project_index.ts";

/**
 * `before` still has what the decision replaced: the wording before an edit, or the sentence that a rejection
 * erased. It is undefined for a shared lesson, which had no record.
 */
export function undoDecision(host: Host, decided: Lesson, before: Lesson | undefined): Promise<void> {
  return withDecision(host, "inbox", decided, async (current) => {
    const { id, scope, status } = current;
    if (status !== decided.status) {
      const hint = "Nothing was undone. See it with `keryx learn list`.";
      throw new Refusal("learning-text-changed", `${id} has become ${status} since you decided`, hint);
    }
    const putBack = (): undefined => {
      logDecision(host, "undo", current, textDigest(current));
      if (before) saveLesson(host, before);
      else host.system.remove(lessonPath(host.roots, scope, id));
      renewGuardIndex(host, scope);
    };
    if (scope === "user" || status !== "accepted") return putBack();
    await changeEntry(host, id, putBack);
    renewOverflow(host);
  });
}
