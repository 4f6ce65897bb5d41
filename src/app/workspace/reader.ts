import { lessonLine } from "../../knowledge/lesson_text.ts";
import { acceptedLessons } from "../../learn/delivery/accepted.ts";
import type { Host } from "../../store/host.ts";
import type { Reader } from "../../workspace/ports.ts";

/** `client` decides which targeted memory entries the reader gets. */
export function workspaceReader(host: Host, client?: string): Reader {
  return {
    client,
    lessons: () => acceptedLessons(host).map((lesson) => ({ id: lesson.id, text: lessonLine(lesson) })),
  };
}
