// Accepted lessons that name a file, a script or a task that is gone. They stay delivered until a person decides.
import ignore from "ignore";
import { relative } from "pathe";
import type { Lesson } from "../../knowledge/lesson.ts";
import { textDigest } from "../../knowledge/lesson_text.ts";
import { listTracked } from "../../store/git_index.ts";
import type { Host } from "../../store/host.ts";
import { attempt } from "../../store/peek.ts";
import { memoize } from "../../text/memoize.ts";
import { requireAccepted, withDecision } from "../decisions/checks.ts";
import { acceptedLessons } from "../delivery/accepted.ts";
import { logDecision } from "../records/decisions.ts";
import { readLesson, withLearnLock } from "../records/store.ts";
import { findReferences, type Reference, type Runner, RUNNERS, splitReference } from "./names.ts";
import { readNoted, saveNoted } from "./record.ts";
import { readTasks } from "./tasks.ts";

export interface StaleLesson {
  lesson: Lesson;
  gone: Reference[];
}

function launcherHasLooked({ roots, found = [] }: Host): boolean {
  return roots.initialised && found.includes(roots.project);
}

/** Tells whether a reference exists now. Undefined if that cannot be known. */
function existenceChecker(host: Host): (reference: Reference) => boolean | undefined {
  const found = new Set(host.found);
  const tasks = memoize((runner: Runner) => readTasks(host, runner));
  return (reference) => {
    const { kind, name } = splitReference(reference);
    if (kind === "path") return found.has(`${host.roots.project}/${name}`);
    return Object.hasOwn(RUNNERS, kind) ? tasks(kind as Runner)?.has(name) : undefined;
  };
}

/** Tells whether a reference is worth noting: it exists, and is no build output that comes and goes. */
function worthNotingChecker(host: Host): (reference: Reference) => boolean {
  const { system, roots: { git, project } } = host;
  const exists = existenceChecker(host);
  // The launcher cannot look for a path in text that is typed or extracted after it ran. git's index can.
  const tracked = attempt(() => listTracked(host)) ?? [];
  const ignored = ignore().add(attempt(() => system.readText(`${project}/.gitignore`)) ?? "");
  return (reference) => {
    const { kind, name } = splitReference(reference);
    if (kind !== "path") return exists(reference) === true;
    const path = git ? relative(git.root, `${project}/${name}`) : name;
    if (tracked.some((it) => it.startsWith(path) && (it[path.length] ?? "/") === "/")) return true;
    return exists(reference) === true && !ignored.ignores(name) && !ignored.ignores(`${name}/`);
  };
}

/** Notes what the accepted lessons name that exists now. Needs `noteAccess`, and does nothing without it. */
export async function noteReferences(host: Host): Promise<void> {
  if (!launcherHasLooked(host)) return;
  await withLearnLock(host, "project", () => {
    const noted = readNoted(host);
    const isWorthNoting = worthNotingChecker(host);
    for (const lesson of acceptedLessons(host, ["project"])) {
      const before = noted.get(lesson.id);
      const seen = findReferences(lesson).filter((it) => before?.seen.includes(it) || isWorthNoting(it));
      if (seen.length > 0) noted.set(lesson.id, { ...before, seen });
      else noted.delete(lesson.id);
    }
    saveNoted(host, noted);
  });
}

/**
 * Needs `staleCheckAccess`, and finds none without it. Call it before `noteReferences`, which can add paths that
 * the launcher did not look for.
 */
export function findStaleLessons(host: Host): StaleLesson[] {
  if (!launcherHasLooked(host)) return [];
  const exists = existenceChecker(host);
  const missing = new Map([...readNoted(host)].flatMap(([id, { seen, kept = [] }]) => {
    const gone = seen.filter((it) => !kept.includes(it) && exists(it) === false);
    return gone.length > 0 ? [[id, gone] as const] : [];
  }));
  if (missing.size === 0) return [];
  return acceptedLessons(host, ["project"]).filter(({ id }) => missing.has(id)).flatMap((accepted) => {
    const gone = findReferences(accepted).filter((it) => missing.get(accepted.id)!.includes(it));
    const lesson = gone.length > 0 && readLesson(host, "project", accepted.id);
    return lesson ? [{ lesson, gone }] : [];
  });
}

/** The person keeps the lesson, and is not asked about these references again. */
export function keepLesson(host: Host, { lesson, gone }: StaleLesson): Promise<void> {
  return withDecision(host, "learn review", lesson, (current) => {
    requireAccepted(host, current);
    const noted = readNoted(host);
    const before = noted.get(current.id) ?? { seen: gone };
    const kept = [...new Set([...before.kept ?? [], ...gone])];
    logDecision(host, "keep", current, textDigest(current));
    saveNoted(host, noted.set(current.id, { ...before, kept }));
  });
}

const NOUNS: Record<string, string> = {
  path: "the path",
  script: "the package.json script",
  make: "the make target",
  just: "the just recipe",
  task: "the Taskfile task",
  composer: "the composer script",
  python: "the pyproject.toml script",
};

/** Such as "the make target `lint`". */
export function describeReferences(references: readonly Reference[]): string {
  return references.map(splitReference)
    .map(({ kind, name }) => `${NOUNS[kind] ?? `the ${kind} task`} \`${name}\``).join(" and ");
}
