// Where everything is kept in the project's `.metaproject/` and the user's `~/.keryx/`. These only build paths.
import { basename, join, relative } from "pathe";
import { sha256 } from "./digest.ts";
import { type Roots, type Scope, scopeRoot, SCOPES, sharedStore, stateDir } from "./roots.ts";

// Lessons

export const learningDir = (roots: Roots, scope: Scope): string =>
  `${scope === "user" ? roots.user : roots.data}/learning`;
export const learningDirs = (roots: Roots): string[] => SCOPES.map((scope) => learningDir(roots, scope));
/** Every record of a scope, whatever its status. */
export const lessonsDir = (roots: Roots, scope: Scope): string =>
  `${learningDir(roots, scope)}/${scope === "user" ? "patterns" : "candidates"}`;
export const lessonPath = (roots: Roots, scope: Scope, id: string): string =>
  `${lessonsDir(roots, scope)}/${id}.json`;
export const lessonDecisionsPath = (roots: Roots, scope: Scope): string =>
  `${learningDir(roots, scope)}/decisions.jsonl`;
export const learnLockPath = (roots: Roots, scope: Scope): string =>
  `${learningDir(roots, scope)}/learn.lock`;
export const lessonIndexPath = (roots: Roots): string => `${learningDir(roots, "user")}/index.json`;
export const lessonReferencesPath = (roots: Roots): string =>
  `${learningDir(roots, "project")}/references.json`;
export const overflowPath = (roots: Roots): string => `${trustAreaDir(roots, "lessons")}/overflow`;
/** The log whose accepts count for this user. */
export const acceptancesPath = (roots: Roots, scope: Scope): string =>
  scope === "user" ? lessonDecisionsPath(roots, scope) : trustEntriesPath(roots, "lessons");
export const guardIndexPath = (roots: Roots, scope: Scope): string =>
  `${scope === "user" ? learningDir(roots, scope) : trustAreaDir(roots, "lessons")}/guards.json`;
/** The user's own lessons guard outside any project too. */
export const guardLogDir = (roots: Roots): string =>
  `${learningDir(roots, roots.initialised ? "project" : "user")}/guard`;
export const guardLogPath = (roots: Roots): string => `${guardLogDir(roots)}/events.jsonl`;
/** Tracked by git: the lessons that teammates have shared. */
export const sharedLessonsDir = (roots: Roots): string => `${roots.meta}/lessons`;

// What lessons are learned from

export const observationsDir = (roots: Roots): string => `${roots.data}/learning/observations`;
/** The digest key, the line counts and the drop log. */
export const captureDir = (roots: Roots): string => `${roots.data}/learning/capture`;
export const extractMarkPath = (roots: Roots): string => `${captureDir(roots)}/extracted.json`;
/** When the SessionStart hook last told the person that something waits. */
export const noticePath = (roots: Roots): string => `${captureDir(roots)}/last-notice`;
export const transcriptMarkPath = (roots: Roots): string => `${captureDir(roots)}/transcripts.json`;
export const importLockPath = (roots: Roots): string => `${captureDir(roots)}/import.lock`;
export const clockJumpPath = (roots: Roots): string => `${captureDir(roots)}/clock-jump`;
/** Everything that observing writes to. */
export const captureFolders = (roots: Roots): string[] => [observationsDir(roots), captureDir(roots)];
/** Keyed digests of what the person said, once they have opted in. */
export const promptTracesPath = (roots: Roots): string => `${captureDir(roots)}/prompt-traces.json`;
/** The opt-in. Below `state/`, which no bundle can write, and by the main checkout's path, which no clone can claim. */
export const promptChoicePath = (roots: Roots): string =>
  `${roots.user}/state/prompts/${sha256(roots.mainProject)}.json`;
export const learningConfigPath = (roots: Roots): string => `${roots.meta}/learning.config.json`;
export const reviewConfigPath = (roots: Roots): string => `${roots.meta}/review-learning.config.json`;
export const commentsDir = (roots: Roots): string => `${roots.meta}/reviews/pr-comments`;
export const healthHistoryDir = (roots: Roots): string => `${roots.data}/health/history`;

// Where accepted lessons are copied to

export const projectSkillsDir = (roots: Roots): string => `${roots.meta}/project-skills`;
export const reviewerProfilesDir = (roots: Roots): string => `${roots.meta}/rules/reviewers`;
export const agentsDir = (roots: Roots): string => `${roots.meta}/agents`;
export const skillProposalsDir = (roots: Roots): string => `${roots.data}/gdskills/proposals`;

// Memory

export const memoryDir = (roots: Roots, scope: Scope): string => `${scopeRoot(roots, scope)}/memory`;
/** Proposals and decisions stay on this machine, apart from the entries that are committed and bundled. */
export const memoryDataDir = (roots: Roots, scope: Scope): string => `${stateDir(roots, scope)}/memory`;
export const memoryProposalsDir = (roots: Roots, scope: Scope): string =>
  `${memoryDataDir(roots, scope)}/proposals`;
export const memoryDecisionsPath = (roots: Roots, scope: Scope): string =>
  `${memoryDataDir(roots, scope)}/decisions.jsonl`;

// Pinned sources

export const LOCK_FILE = "keryx.lock.json";
/** Tracked by git. */
export const lockPath = (roots: Roots): string => `${roots.meta}/${LOCK_FILE}`;

// External skills

export const externalRegistryPath = (roots: Roots): string => `${roots.user}/skills/external-imports.json`;
export const externalKeyPath = (roots: Roots): string => `${roots.user}/skills/.external-imports.key`;
/** Where the public implementation keeps the key. It is read, so that its registries open here. */
export const legacyExternalKeyPath = (roots: Roots): string => `${roots.user}/state/external-imports.key`;
export const externalLockPath = (roots: Roots): string => `${roots.user}/state/external-imports.lock`;
export const externalRegistryFiles = (roots: Roots): string[] =>
  [externalRegistryPath, externalKeyPath, externalLockPath].map((path) => path(roots));

// Sources

export const sourceCacheDir = (roots: Roots): string => `${roots.user}/cache/sources`;

// The audit's baseline

export const baselinePath = (roots: Roots, scope: Scope): string =>
  `${scopeRoot(roots, scope)}/security-audit-baseline.json`;
export const baselinePaths = (roots: Roots): string[] => SCOPES.map((scope) => baselinePath(roots, scope));
export const baselineLock = (roots: Roots, scope: Scope): string =>
  `${stateDir(roots, scope)}/security-audit-baseline.lock`;

// Workspaces

export const workspacesDir = (roots: Roots): string => `${roots.meta}/workspaces`;
export const workspacePath = (roots: Roots, id: string, ...below: string[]): string =>
  join(workspacesDir(roots), id, ...below);
/** Holds the receipts. */
export const operationsDir = (roots: Roots): string => `${roots.meta}/context-operations`;
export const policyConfigPath = (roots: Roots): string =>
  `${operationsDir(roots)}/policy-experiment/config.json`;
/** Where accepted proposals land, below `.metaproject/`. */
export const TARGET_FOLDERS = {
  wiki: "wiki/decisions",
  memory: "memory/task-notes",
  skill: "project-skills/sac",
} as const;

// The investigator

/** The work folder, unless the operator names one. */
export const probeDir = (roots: Roots): string => `${roots.data}/probe`;

// What is the user's own in a project

export const projectsDir = (roots: Roots): string => `${roots.user}/state/projects`;
export const projectTrustDir = (roots: Roots): string =>
  `${projectsDir(roots)}/${sha256(sharedStore(roots)).slice(0, 32)}`;
export const TRUST_RECORD = "project.json";

/** Where the project keeps each kind of file that has authority. */
export const TRUST_AREAS = {
  lessons: (roots: Roots) => lessonDecisionsPath(roots, "project"),
  capture: captureDir,
  model: learningConfigPath,
  memory: (roots: Roots) => memoryDecisionsPath(roots, "project"),
  workspaces: workspacesDir,
  integrations: (roots: Roots) => ledgerDir(roots),
  bundles: (roots: Roots) => `${roots.data}/bundles`,
  journal: (roots: Roots) => `${roots.data}/journal`,
  probe: probeDir,
};
export type TrustArea = keyof typeof TRUST_AREAS;

export const trustAreaDir = (roots: Roots, area: TrustArea): string =>
  `${roots.trust?.dir ?? projectTrustDir(roots)}/${area}`;
export const trustEntriesPath = (roots: Roots, area: TrustArea): string =>
  `${trustAreaDir(roots, area)}/entries.jsonl`;

// The agent

/** Below `state/`, which no bundle can write: trust is given on one machine and stays there. */
export const trustDir = (roots: Roots): string => `${roots.user}/state/hook-trust`;
/** By the checkout's own path: a worktree on another branch has other scripts behind the same commands. */
export const trustPath = (roots: Roots): string => `${trustDir(roots)}/${sha256(roots.project)}.json`;
/** Where an `--auto` goal keeps its progress. */
export const flowsDir = (roots: Roots): string => `${roots.meta}/flows`;
/** The user's knowledge that the briefing points to. File tools read nothing else of that store. */
export const userKnowledge = (roots: Roots): string[] =>
  ["skills", "project-skills", "memory"].map((name) => `${roots.user}/${name}`);

/** This project's sessions. Keyed by the main checkout's path, so that all its worktrees share them. */
export function sessionsDir(roots: Roots): string {
  const name = basename(roots.mainProject).replace(/[^\w-]+/g, "-").slice(0, 40);
  return join(roots.user, "sessions", `${name}-${sha256(roots.mainProject).slice(0, 16)}`);
}

const SESSION_FILES = {
  summary: "summary.json",
  archive: "archive.jsonl",
  context: "context.json",
  slate: "slate.json",
  terminalState: "terminal-state.json",
  evidence: "evidence.json",
  unbound: "slate-archive/last-unbound-candidate.json",
  wrapUp: "slate-archive/last-wrap-up-outcome.json",
  lock: "session.lock",
};

export function sessionFile(roots: Roots, id: string, file: keyof typeof SESSION_FILES): string {
  return join(sessionsDir(roots), id, SESSION_FILES[file]);
}

// What is installed in clients

/** Worktrees share `data/` and git's exclude file, but each has its own client files. */
export function checkoutSuffix({ git, project }: Roots): string {
  const offset = git ? relative(git.mainRoot, project) : "";
  return offset && `-${sha256(offset).slice(0, 12)}`;
}

export const ledgerDir = (roots: Roots): string => `${roots.data}/integrations`;

export function ledgerPath(roots: Roots): string {
  const { git, data, bareData, project, mainProject } = roots;
  const linked = project === mainProject ? "" : checkoutSuffix(roots);
  const suffix = git && data === bareData ? `-${sha256(basename(git.gitDir)).slice(0, 12)}` : linked;
  return join(ledgerDir(roots), `installed${suffix}.json`);
}

/** What is installed for all projects. Below `state/`, which no bundle can write. */
export const userLedgerDir = (roots: Roots): string => `${roots.user}/state/integrations`;
export const userLedgerPath = (roots: Roots): string => `${userLedgerDir(roots)}/installed.json`;

export const manifestPath = (roots: Roots): string => `${roots.meta}/metaproject.json`;
/** Tracked by git, so that a teammate's keryx knows the shared copies too. */
export const sharedCopiesPath = (roots: Roots): string => `${roots.meta}/shared-copies.json`;
