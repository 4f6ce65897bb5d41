import type { Lesson } from "../../knowledge/lesson.ts";
import { Refusal } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { matchId } from "../../store/ids.ts";
import { type Scope, SCOPES } from "../../store/roots.ts";
import { withShared } from "./shared.ts";
import { type Lessons, readLessons } from "./store.ts";

/** What a person can list and decide: the stored records, and in a project the shared lessons too. */
export function visibleLessons(host: Host, scopes: readonly Scope[] = SCOPES): Lessons {
  const found = scopes.map((scope) =>
    scope === "project" ? withShared(host, readLessons(host, scope)) : readLessons(host, scope)
  );
  return {
    lessons: found.flatMap(({ lessons }) => lessons),
    unreadable: found.flatMap(({ unreadable }) => unreadable),
  };
}

/** The hash that ends an id. Ids begin alike, so this is the short way to name one. */
export function shortId(id: string): string {
  return /-[0-9a-f]*([0-9a-f]{8})$/.exec(id)?.[1] ?? id;
}

function matchLessonId(given: string, ids: string[]): string | undefined {
  const hashed = [...new Set(ids)].filter((id) => shortId(id) === given);
  return matchId(given, ids) ?? (hashed.length === 1 ? hashed[0] : undefined);
}

/** By id, a unique start of it, or its closing hash. Where two scopes hold the id, the first given wins. */
export function findLesson(host: Host, given: string, scopes: readonly Scope[]): Lesson {
  const { lessons, unreadable } = visibleLessons(host, scopes);
  const id = matchLessonId(given, [...lessons, ...unreadable].map(({ id }) => id));
  const lesson = lessons.find((lesson) => lesson.id === id);
  if (lesson) return lesson;
  throw unreadable.find((file) => file.id === id)?.refusal ?? new Refusal(
    "learning-record-not-found",
    `No ${scopes.join(" or ")} lesson has the id ${given}`,
    "See each lesson's id and scope with `keryx learn list`.",
  );
}
