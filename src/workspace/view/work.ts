// Work: a read-only projection of the workspace's first flow.
import { count } from "../../text/strings.ts";
import type { Resource } from "../manifest.ts";
import { decodeSnapshot, type Snapshot } from "../snapshot.ts";
import { describe, readableContent, summaryLine } from "./describe.ts";
import type { Entry, Item } from "./item.ts";
import { checkFreshness, pinnedDigest } from "./resource_item.ts";
import { parseFlow, parseTaskList, type Task, type TaskList } from "./tasks.ts";

/** How many tasks of each group the short form names. `counts` has the totals. */
const SHORT_LIST = 5;

function readTaskList({ uri }: Resource, snapshot: Snapshot): TaskList | string {
  const text = decodeSnapshot(snapshot);
  if (text === undefined) return describe(snapshot);
  const list = /\.json$/i.test(uri) || /^\s*\{/.test(text) ? parseFlow(text) : parseTaskList(text);
  if (typeof list === "string") return `Not a valid flow: ${list}`;
  return list.id === undefined && list.tasks.length === 0 ? "No tasks: no line starts with `- [ ]`" : list;
}

function summarizeTask(task: Task): Task {
  const lines = (texts?: string[]) => texts?.map(summaryLine);
  return {
    id: summaryLine(task.id),
    title: task.title && summaryLine(task.title),
    status: task.status,
    dependsOn: lines(task.dependsOn),
    evidenceRefs: lines(task.evidenceRefs),
  };
}

function projection(list: TaskList, form: "full" | "short") {
  const having = (...statuses: Task["status"][]) =>
    statuses.flatMap((wanted) => list.tasks.filter(({ status }) => status === wanted));
  const [done, open, stuck] = [having("done"), having("in-progress", "todo"), having("blocked")];
  const limit = form === "short" ? SHORT_LIST : Infinity;
  const groups = [done.slice(-limit), open.slice(0, limit), stuck.slice(0, limit)].map((g) =>
    g.map(summarizeTask)
  );
  const [completed, next, blocked] = groups.map((group) => group.map(({ id }) => id));
  const flowBlocked = list.status === "blocked" && list.id ? [summaryLine(list.id)] : [];
  const upcoming = open[0] ? `; next: ${open[0].title ?? open[0].id}` : "";
  const detailed = groups.flat().filter((task) => task.title || task.dependsOn || task.evidenceRefs);
  return {
    summary: summaryLine(`${done.length} of ${count(list.tasks.length, "task")} done${upcoming}`),
    counts: { completed: done.length, next: open.length, blocked: stuck.length + flowBlocked.length },
    completed,
    next,
    blocked: [...flowBlocked, ...blocked!],
    tasks: detailed.length > 0 ? detailed : undefined,
  };
}

export function workItem(resource: Resource, snapshot: Snapshot): Item {
  const list = readTaskList(resource, snapshot);
  const { uri, mandatory } = resource;
  const registered = checkFreshness(resource, snapshot);
  // A task list is meant to change, and the projection is always of its present text.
  const changed = registered === "stale" && pinnedDigest(resource) === undefined;
  const current = changed ? "fresh" : registered;
  const freshness = typeof list === "string" && current === "fresh" ? "stale" : current;
  const entry = (form: "full" | "short"): Entry => {
    const head = { id: "work", freshness, changed: changed || undefined, mandatory } as const;
    if (typeof list === "string") {
      return { ...head, state: "unreadable", summary: summaryLine(list), flowRef: { uri } };
    }
    const revision = list.updatedAt ??
      (form === "full" && "digest" in snapshot ? snapshot.digest : undefined);
    const flowRef = { uri, snapshot: summaryLine(list.status), revision: revision && summaryLine(revision) };
    return { ...head, state: "bound", flowRef, ...projection(list, form) };
  };
  return {
    id: "work",
    section: "work",
    mandatory: mandatory ?? false,
    freshness,
    withheld: snapshot.state === "refused" ? snapshot.refusal.message : undefined,
    signals: {},
    entry,
    content: () => readableContent(snapshot),
  };
}
