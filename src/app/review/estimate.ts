// What waits, told from file names and the summary that the last extraction left. For the SessionStart hook, so no
// zod. It yields only numbers: a file that a repository ships can make them wrong, and nothing else.
import { observationFiles } from "../../learn/capture/files.ts";
import type { Store } from "../../store/host.ts";
import { parseFields } from "../../store/jsonl.ts";
import {
  extractMarkPath,
  lessonsDir,
  memoryProposalsDir,
  observationsDir,
  sharedLessonsDir,
  workspacesDir,
} from "../../store/layout.ts";
import { countLineEnds } from "../../store/open_file.ts";
import { attempt } from "../../store/peek.ts";
import { SCOPES } from "../../store/roots.ts";
import { asList, isObject } from "../../text/strings.ts";

/** About one long session. */
export const MANY_EVENTS = 200;

export interface Estimate {
  waiting: number;
  /** Whether at least `MANY_EVENTS` are unread. Not looked at if something waits. */
  hasManyUnread: boolean;
}

type Mark = Record<string, unknown>;

/** The names of a folder's `.json` files, without that ending. */
function listIds({ system }: Store, dir: string): string[] {
  return system.check(dir).listUnsorted()
    .filter(({ name }) => name.endsWith(".json") && !name.startsWith("."))
    .map(({ name }) => name.slice(0, -".json".length));
}

/** Opens only the records that are neither accepted nor set aside by the last extraction. */
function countLessons(store: Store, mark: Mark, accepted: ReadonlySet<string>): number {
  const { roots } = store;
  const setAside = new Set(asList(mark.setAside));
  // After an extraction by release 1.0.0, weak candidates cannot be told from the others.
  const knowsWeak = mark.at === undefined || mark.setAside !== undefined;
  const waits = (dir: string) => (id: string) => {
    if (accepted.has(id) || setAside.has(id)) return false;
    const { status } = parseFields(store.system.readText(`${dir}/${id}.json`));
    return status === "candidate" || status === "accepted";
  };
  const [projectDir, userDir] = [lessonsDir(roots, "project"), lessonsDir(roots, "user")];
  const own = listIds(store, projectDir);
  return [
    knowsWeak ? own.filter(waits(projectDir)) : [],
    listIds(store, userDir).filter(waits(userDir)),
    listIds(store, sharedLessonsDir(roots)).filter((id) => !own.includes(id)),
  ].flat().length;
}

function countMemoryProposals({ system, roots }: Store): number {
  return SCOPES.flatMap((scope) => [...system.walk(memoryProposalsDir(roots, scope))])
    .filter(({ path }) => path.endsWith(".md")).length;
}

/** A decided proposal has a decision file beside it. One that went stale has only a line in the log. */
function countProposals(store: Store, workspace: string): number {
  const names = listIds(store, `${workspace}/proposals`);
  const decided = new Set(
    names.filter((name) => name.endsWith(".decision")).map((name) => name.split(".")[0]),
  );
  const open = names.filter((name) => !name.includes(".") && !decided.has(name));
  if (open.length === 0) return 0;
  const outcomes = (store.system.readText(`${workspace}/activity.jsonl`) ?? "").split("\n")
    .filter((line) => line.includes('"proposal-transition"'));
  return open.filter((id) => !outcomes.some((line) => line.includes(`"${id}"`))).length;
}

function countAllProposals(store: Store): number {
  const dir = workspacesDir(store.roots);
  return store.system.list(dir).filter(({ kind }) => kind === "directory")
    .reduce((sum, { name }) => sum + countProposals(store, `${dir}/${name}`), 0);
}

/** Reads only what was appended since the extraction, and stops at `MANY_EVENTS`. */
function countUnread(store: Store, { sizes, lines }: Mark): number {
  const folder = store.system.check(observationsDir(store.roots));
  let unread = 0;
  for (const { name } of observationFiles(store)) {
    const known = isObject(sizes) ? sizes[name] : isObject(lines) && name in lines ? Infinity : 0;
    const start = typeof known === "number" && known > 0 ? known : 0;
    if ((folder.child(name).stat()?.size ?? 0) <= start) continue;
    using file = folder.child(name).open();
    unread += countLineEnds(file, Math.floor(start), MANY_EVENTS - unread);
    if (unread >= MANY_EVENTS) break;
  }
  return unread;
}

/** `accepted` holds the ids of the lessons that are known to be accepted. */
export function estimateWaiting(store: Store, accepted: ReadonlySet<string>): Estimate {
  // A folder that cannot be read hides only its own items. `keryx doctor` names it.
  const orZero = (count: () => number) => attempt(count) ?? 0;
  const mark = parseFields(store.system.readText(extractMarkPath(store.roots)));
  const waiting = orZero(() => countLessons(store, mark, accepted)) +
    orZero(() => countMemoryProposals(store)) +
    orZero(() => countAllProposals(store));
  return { waiting, hasManyUnread: waiting === 0 && orZero(() => countUnread(store, mark)) >= MANY_EVENTS };
}
