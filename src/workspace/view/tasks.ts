// Reads a flow.json or a Markdown task list into one shape. Pure; neither file is ever written.
import { headingOf, proseLines } from "../../text/markdown.ts";
import { parseLooseJson } from "../../store/config.ts";
import { each, fields, holds, oneOf, text } from "../shape.ts";

const STATUSES = ["todo", "in-progress", "blocked", "done"] as const;

export interface Task {
  id: string;
  title?: string;
  status: typeof STATUSES[number];
  dependsOn?: string[];
  /** What shows that the task was done. */
  evidenceRefs?: string[];
}

export interface TaskList {
  /** A flow's own id. */
  id?: string;
  status: string;
  updatedAt?: string;
  tasks: Task[];
}

const name = holds((value) => typeof value === "string" || typeof value === "number");

const checkFlow = fields({
  schemaVersion: oneOf([1, 2, "1", "2"]),
  id: name,
  status: text,
  tasks: each(fields({ id: name, status: text })),
});

type Loose = Record<string, unknown>;

// A damaged extra costs only itself.
const asText = (value: unknown) => typeof value === "string" ? value : undefined;
const asNames = (value: unknown) => each(name)(value) ? undefined : (value as unknown[]).map(String);
const normalizeStatus = ({ status }: Loose) => String(status).trim().toLowerCase().replace(/[ _]/g, "-");

/** The list, or what is wrong with the flow. */
export function parseFlow(source: string): TaskList | string {
  const { value, error } = parseLooseJson(source);
  if (error) return error;
  const fault = checkFlow(value);
  if (fault) return `${fault.join(".") || "its content"} is missing or not valid`;
  const flow = value as Loose & { tasks: Loose[] };
  const tasks = flow.tasks.map((task): Task => ({
    id: String(task.id),
    title: asText(task.title),
    status: STATUSES.find((known) => known === normalizeStatus(task)) ?? "todo",
    dependsOn: asNames(task.dependsOn),
    evidenceRefs: asNames(task.evidenceRefs),
  }));
  return { id: String(flow.id), status: normalizeStatus(flow), updatedAt: asText(flow.updatedAt), tasks };
}

const TASK = /^[\s>]*(?:[-*+]|\d{1,9}[.)])\s+\[([\sxX/~!-]?)\]\s+(\S.*)$/s;
const SAYS_BLOCKED = /^\W*blocked\s*[:*\])]|[([]blocked\b|\bblocked (?:by|on)\b|#blocked\b/i;

/** A task's id is its text, since that is how people refer to it. A cancelled task, `[-]`, is left out. */
export function parseTaskList(source: string): TaskList {
  const tasks: Task[] = [];
  let blockedSection = false;
  let inComment = false;
  for (const { text: line } of proseLines(source)) {
    inComment ||= /^\s*<!--/.test(line);
    if (inComment) {
      inComment = !line.includes("-->");
      continue;
    }
    const heading = headingOf(line);
    if (heading) blockedSection = /^\W*(?:blocked|blockers?)\b/i.test(heading.title);
    const [, mark = "", title] = TASK.exec(line) ?? [];
    if (title === undefined || mark === "-") continue;
    const blocked = mark === "!" || blockedSection || SAYS_BLOCKED.test(title);
    const open = blocked ? "blocked" : /[/~]/.test(mark) ? "in-progress" : "todo";
    tasks.push({ id: title.trim(), status: /x/i.test(mark) ? "done" : open });
  }
  const done = tasks.filter(({ status }) => status === "done").length;
  return { status: done === 0 ? "ready" : done === tasks.length ? "done" : "in-progress", tasks };
}
