// Reads a flow.json or a Markdown task list into one shape. Pure; neither file is ever written.
import * as z from "zod";
import { parseLooseJson } from "../../store/config.ts";
import { parseHeading, proseLines } from "../../text/markdown.ts";

const STATUSES = ["todo", "in-progress", "blocked", "done"] as const;

const name = z.union([z.string(), z.number()]).transform(String);
const status = z.string().transform((text) => text.trim().toLowerCase().replace(/[ _]/g, "-"));
/** A damaged optional field is left out, and the rest is still read. */
const extra = <T extends z.ZodType>(schema: T) => schema.optional().catch(undefined);

const flowSchema = z.object({
  schemaVersion: z.literal([1, 2, "1", "2"]),
  id: name,
  status,
  updatedAt: extra(z.string()),
  tasks: z.array(z.object({
    id: name,
    title: extra(z.string()),
    status: status.pipe(z.enum(STATUSES).catch("todo")),
    dependsOn: extra(z.array(name)),
    /** What shows that the task was done. */
    evidenceRefs: extra(z.array(name)),
  })),
});
/** Only a flow has an id. */
export type TaskList = Omit<z.output<typeof flowSchema>, "schemaVersion" | "id"> & { id?: string };
export type Task = TaskList["tasks"][number];

/** The list, or what is wrong with the flow. */
export function parseFlow(source: string): TaskList | string {
  const { value, error } = parseLooseJson(source);
  if (error) return error;
  const flow = flowSchema.safeParse(value);
  if (!flow.success) {
    return `${flow.error.issues[0]!.path.join(".") || "its content"} is missing or not valid`;
  }
  const { schemaVersion: _, ...list } = flow.data;
  return list;
}

const TASK = /^[\s>]*(?:[-*+]|\d{1,9}[.)])\s+\[([\sxX/~!-]?)\]\s+(\S.*)$/s;
const SAYS_BLOCKED = /^\W*blocked\s*[:*\])]|[([]blocked\b|\bblocked (?:by|on)\b|#blocked\b/i;

/** A task's id is its text, since that is how people refer to it. A cancelled task, `[-]`, is left out. */
export function parseTaskList(source: string): TaskList {
  const tasks: Task[] = [];
  /** The level of the `Blocked` heading that this line is under. */
  let blockedLevel: number | undefined;
  let inComment = false;
  for (const { text: line } of proseLines(source)) {
    inComment ||= /^\s*<!--/.test(line);
    if (inComment) {
      inComment = !line.includes("-->");
      continue;
    }
    const heading = parseHeading(line);
    // The subheadings of a title such as "# Blocked users" are the document's own sections.
    if (heading && (!blockedLevel || blockedLevel === 1 || heading.level <= blockedLevel)) {
      blockedLevel = /^\W*(?:blocked|blockers?)\b/i.test(heading.title) ? heading.level : undefined;
    }
    const [, mark = "", title] = TASK.exec(line) ?? [];
    if (title === undefined || mark === "-") continue;
    const blocked = mark === "!" || blockedLevel !== undefined || SAYS_BLOCKED.test(title);
    const open = blocked ? "blocked" : /[/~]/.test(mark) ? "in-progress" : "todo";
    tasks.push({ id: title.trim(), status: /x/i.test(mark) ? "done" : open });
  }
  const done = tasks.filter(({ status }) => status === "done").length;
  return { status: done === 0 ? "ready" : done === tasks.length ? "done" : "in-progress", tasks };
}
