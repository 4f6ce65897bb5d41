// Release 1.0.0 gave each worktree of a bare repository a store of its own. This moves one into the shared store.
import { basename, dirname, join, relative } from "pathe";
import { ledgerSchema } from "../bundle/install/ledger.ts";
import { listTracked } from "../store/git_index.ts";
import type { Host } from "../store/host.ts";
import { tryParseJson } from "../store/jsonl.ts";
import { learnLockPath, ledgerPath, lessonsDir } from "../store/layout.ts";
import { TEMP_SUFFIX } from "../store/paths.ts";
import { recordText } from "../store/records.ts";
import { hasOwnStore } from "../store/roots.ts";
import { PRIVATE } from "../store/system.ts";
import { decode, isObject, sameBytes } from "../text/strings.ts";

export interface JoinedStore {
  from: string;
  to: string;
  /** Where the losing version is kept, for each file that both stores had. */
  setAside: string[];
}

/** The lines of both logs. Adding the same log again changes nothing. */
function mergeLogs(shared: string, own: string): string {
  const known = new Set(shared.split("\n"));
  const added = own.split("\n").filter((line) => !known.has(line));
  return [...shared.split("\n"), ...added].filter(Boolean).map((line) => `${line}\n`).join("");
}

/** The entries of both bundle ledgers. Where both have a path, the shared entry stays. */
function mergeLedgers(shared: Uint8Array, own: Uint8Array): string | undefined {
  const [kept, added] = [shared, own].map((bytes) =>
    ledgerSchema.safeParse(tryParseJson(decode(bytes))).data
  );
  if (!kept || !added) return undefined;
  return recordText({ ...kept, entries: { ...added.entries, ...kept.entries } });
}

function isDecided(record: Uint8Array): boolean {
  const lesson = tryParseJson(decode(record));
  return isObject(lesson) && lesson.status !== "candidate" && lesson.status !== "expired";
}

/**
 * Logs are merged, and a lesson that a person has decided on wins over one that waits. The worktree's folder goes
 * last, so a move that is cut off is finished by the next. Needs write access to both folders.
 */
export async function joinStore(
  { system, roots }: Host,
  { dryRun = false } = {},
): Promise<JoinedStore | undefined> {
  if (!hasOwnStore(roots)) return undefined;
  const { data: from, bareData: to } = roots;
  const joined: JoinedStore = { from, to, setAside: [] };
  // What came with a checkout is a stranger's, and must not reach the other worktrees. `doctor` names it.
  const prefix = `${relative(roots.git!.root, from)}/`;
  if (listTracked({ system, roots })?.some((path) => path.startsWith(prefix))) return undefined;
  if (dryRun) return joined;
  const shared = { ...roots, data: to };

  const moveFile = (path: string) => {
    const source = join(from, path);
    const target = source === ledgerPath(roots) ? ledgerPath(shared) : join(to, path);
    const own = system.readBytes(source)!;
    const other = system.readBytes(target);
    if (!other) return system.write(target, own, PRIVATE);
    if (sameBytes(own, other)) return;
    if (path.endsWith(".jsonl")) return system.write(target, mergeLogs(decode(other), decode(own)), PRIVATE);
    const ownWins = source === ledgerPath(roots) ||
      (dirname(source) === lessonsDir(roots, "project") && isDecided(own) && !isDecided(other));
    const aside = join(to, "set-aside", basename(roots.git!.gitDir), `${path}.old`);
    system.write(aside, ownWins ? other : own, PRIVATE);
    joined.setAside.push(aside);
    const winner = ownWins ? own : path === "bundles/applied-state.json" && mergeLedgers(other, own);
    if (winner) system.write(target, winner, PRIVATE);
  };

  await system.withLock(learnLockPath(shared, "project"), () => {
    for (const { kind, path } of [...system.walk(from)]) {
      if (kind === "file" && !/(?:^|[/.])lock$/.test(path)) moveFile(path);
    }
    // In one step, since the worktree goes on using its folder for as long as that has its name.
    system.rename(from, `${from}${TEMP_SUFFIX}`);
    system.remove(`${from}${TEMP_SUFFIX}`, { recursive: true });
  });
  return joined;
}
