import { dirname, join } from "pathe";
import { recordedSources } from "../../bundle/external/sources.ts";
import { externalRegistryFiles } from "../../store/layout.ts";
import { ADOPT_FOLDERS, isArchiveName, SIGNATURE, storeScope } from "../../bundle/places.ts";
import { runtimesWithRuleIndex, writeAccess } from "../../integrations/access.ts";
import { selectedHarnesses } from "../../integrations/harnesses.ts";
import { storePath } from "../../store/journal_place.ts";
import { realPath } from "../../store/paths.ts";
import { type Roots, type Scope, scopeRoot } from "../../store/roots.ts";
import { type Call, joined, namedPaths, type Row, type Rows, stores } from "../row.ts";

/** What the journal may change. Lessons are in, but not their index or their log of decisions. */
const OWNED: Record<Scope, readonly string[]> = {
  project: [
    "skills",
    "project-skills",
    "rules",
    "agents",
    "memory",
    "data/learning/candidates",
    "data/bundles",
    "data/journal",
  ],
  user: ["skills", "agents", "memory", "learning/patterns", "bundles", "journal"],
};

const LEARN_LOCK: Record<Scope, string> = {
  project: "data/learning/learn.lock",
  user: "learning/learn.lock",
};

/**
 * A link that stays in the project would be granted as its target. A cloned repository could then aim
 * `skills` at `.git`, and have recovery fill it from a journal of its own.
 */
function withoutLinks(roots: Roots, scope: Scope, paths: readonly string[]): string[] {
  return paths.flatMap((path) => {
    const root = scope === "project" && path.startsWith("data/")
      ? dirname(roots.data)
      : scopeRoot(roots, scope);
    try {
      return realPath(join(root, path)) === join(realPath(root), path) ? [storePath(roots, scope, path)] : [];
    } catch {
      return [];
    }
  });
}

/** With `lockingLessons`, for a change that may touch them. Recovery judges by content and takes no such lock. */
function changing(roots: Roots, given?: unknown, lockingLessons = true): Row {
  const scopes = typeof given === "string" ? [storeScope(given)] : ["project", "user"] as const;
  const present = scopes.filter((scope) => scope === "user" || roots.initialised);
  return {
    read: stores(roots),
    write: present.flatMap((scope) => withoutLinks(roots, scope, OWNED[scope])),
    writeFiles: present.flatMap((scope) =>
      withoutLinks(roots, scope, ["hooks.json", ...lockingLessons ? [LEARN_LOCK[scope]] : []])
    ),
  };
}

function recording(roots: Roots): Row {
  return { read: stores(roots), writeFiles: externalRegistryFiles(roots) };
}

/** Adds the instruction files of the clients whose rule index an import may write. */
function rendering({ roots, input }: Call, row: Row): Row {
  const named = input.renderFor as string[] | undefined;
  const runtimes = named?.length
    ? selectedHarnesses(named).map(({ id }) => id)
    : runtimesWithRuleIndex(roots);
  if (runtimes.length === 0 || !roots.initialised || input.targetScope === "user") return row;
  const { read, write, writeFiles } = writeAccess(roots, { runtimes, surfaces: ["rules-export"] });
  return joined(row, { read, write, writeFiles });
}

function unlessDry({ roots, input }: Call, row: Row): Row {
  return input.dryRun ? { read: stores(roots) } : row;
}

function inputs(call: Call): Row {
  return { named: { read: namedPaths(call, "bundle", "signers") } };
}

function isFolder(path: string): boolean {
  try {
    return Deno.statSync(path).isDirectory;
  } catch {
    return false;
  }
}

export const rows: Rows = {
  "bundle export": (call) => {
    const { roots, input } = call;
    const out = namedPaths(call, "out");
    return {
      needsProject: input.scope !== "user",
      read: input.scope === "user" ? [roots.user] : [roots.meta, roots.data],
      named: out.some(isArchiveName) ? { writeFiles: out } : { write: out },
      env: ["SOURCE_DATE_EPOCH"],
    };
  },
  "bundle verify": (call) => ({
    read: stores(call.roots),
    ...call.input.externalImports ? { named: { read: recordedSources(call.roots) } } : inputs(call),
  }),
  "bundle inspect": (call) => ({ read: stores(call.roots), ...inputs(call) }),
  "bundle import": (call) => ({
    ...unlessDry(
      call,
      call.input.external
        ? recording(call.roots)
        : rendering(call, changing(call.roots, call.input.targetScope)),
    ),
    ...inputs(call),
  }),
  "bundle uninstall": (call) => ({
    needsProject: call.input.targetScope !== "user",
    ...unlessDry(call, changing(call.roots, call.input.targetScope)),
  }),
  "bundle list": ({ roots }) => ({ read: stores(roots) }),
  "bundle sign": (call) => ({
    named: {
      read: namedPaths(call, "bundle", "key"),
      writeFiles: namedPaths(call, "bundle").map((path) => isFolder(path) ? join(path, SIGNATURE) : path),
    },
  }),
  adopt: (call) => {
    const { roots } = call;
    const folders = ["skills", "agents", "rules", "data/bundles", "data/journal"];
    const named = namedPaths(call, "folder");
    return {
      needsProject: true,
      read: [...stores(roots), ...named.length ? [] : ADOPT_FOLDERS.map((path) => join(roots.project, path))],
      write: call.input.dryRun ? [] : withoutLinks(roots, "project", folders),
      named: { read: named },
    };
  },
  recover: ({ roots }) => changing(roots, undefined, false),
};
