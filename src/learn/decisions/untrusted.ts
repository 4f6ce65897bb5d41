import { describeGuard } from "../../knowledge/condition.ts";
import { lessonLine, textDigest } from "../../knowledge/lesson_text.ts";
import { catchRefusal, Refusal, unlessRefused } from "../../refusal.ts";
import type { Store } from "../../store/host.ts";
import { lessonDecisionsPath } from "../../store/layout.ts";
import type { Untrusted } from "../../store/trust.ts";
import { acceptanceEntry, loggedAcceptances, standingAcceptances } from "../records/decisions.ts";
import { readLesson } from "../records/store.ts";
import { requireSoundText } from "./checks.ts";

/** The project's lessons that its log calls accepted, and this user has not accepted here. */
export function findUntrustedLessons(store: Store): Untrusted[] {
  const own = standingAcceptances(store, "project");
  const path = lessonDecisionsPath(store.roots, "project");
  return [...loggedAcceptances(store, "project")].flatMap(([id, acceptance]): Untrusted[] => {
    if (own.get(id)?.digest === acceptance.digest) return [];
    // What `learn accept` would refuse is not offered. `learn audit` names it.
    const lesson = unlessRefused(() => readLesson(store, "project", id));
    if (lesson?.status !== "accepted" || textDigest(lesson) !== acceptance.digest) return [];
    if (catchRefusal(() => requireSoundText(lesson)) instanceof Refusal) return [];
    const description = [`Tell every agent: ${lessonLine(lesson)}`, ...describeGuard(lesson)].join(" · ");
    return [{ area: "lessons", path, description, entries: { [id]: acceptanceEntry(acceptance) } }];
  });
}
