import * as z from "zod";
import { selectScopes } from "../store/roots.ts";
import { rank } from "../knowledge/search.ts";
import { acceptedLessons } from "../learn/delivery/accepted.ts";
import { type Tool, tool } from "./tool.ts";

export const lessonTools: readonly Tool[] = [
  tool({
    name: "lessons.list",
    description: "List the lessons that a person accepted from earlier sessions, best first: " +
      "each is a situation and what to do in it.",
    input: z.object({
      query: z.string().max(2000).optional().describe("Only lessons that match these words"),
      limit: z.int().min(1).max(500).default(50),
    }),
    readOnly: true,
    call({ query, limit }, { host }) {
      const all = acceptedLessons(host, selectScopes(host.roots));
      const matching = query
        ? rank(all.map((lesson) => ({ ...lesson, title: lesson.trigger, text: lesson.action })), query)
          .map(({ item }) => item)
        : all;
      const lessons = matching.slice(0, limit).map((
        { id, scope, domain, trigger, action, confidence, acceptedAt },
      ) => (
        { id, scope, domain, trigger, action, confidence, acceptedAt }
      ));
      return { total: matching.length, lessons };
    },
  }),
];
