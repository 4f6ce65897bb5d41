// Each check asks a feature's own reader, so it finds what that reader would refuse.
import { modelSettings } from "../../agent/providers/settings.ts";
import { listSessions } from "../../agent/session/store.ts";
import { readImports } from "../../bundle/external/registry.ts";
import { readLedger } from "../../bundle/install/ledger.ts";
import { readLock } from "../../bundle/lock/lock.ts";
import { listAgents } from "../../knowledge/agents.ts";
import { readHooks } from "../../knowledge/hooks.ts";
import { hasPrivateGitignore } from "../../knowledge/memory/private_dir.ts";
import { PROBLEM_REMEDIES, scanFolder } from "../../knowledge/memory/scan.ts";
import { CURRENT_STATUSES, MEMORY_STATUSES } from "../../knowledge/memory/types.ts";
import { listRules } from "../../knowledge/rules.ts";
import { findSkillWarnings, listSkills } from "../../knowledge/skills.ts";
import { listWikiPages } from "../../knowledge/wiki.ts";
import { auditAcceptedRecords } from "../../learn/decisions/audit.ts";
import { readIndex } from "../../learn/records/index_file.ts";
import { readModelGate } from "../../learn/model/config.ts";
import { readReviewConfig } from "../../learn/reviews/config.ts";
import { readBaseline } from "../../security/audit/baseline.ts";
import { parseLooseJson } from "../../store/config.ts";
import type { Host } from "../../store/host.ts";
import { externalRegistryPath, lessonPath, memoryDir, memoryProposalsDir } from "../../store/layout.ts";
import { corruptRecord } from "../../store/records.ts";
import { scopeRoot, selectScopes } from "../../store/roots.ts";
import { MAX_EDITED_FILE_BYTES } from "../../text/limits.ts";
import { verifyReceipts } from "../../workspace/receipts/ledger.ts";
import { listWorkspaces } from "../../workspace/registry.ts";
import { type Check, error, refusalToFinding, warning } from "./check.ts";

/** A check that passes if the reader does. */
function readable(read: (host: Host) => unknown): Check {
  return async (host) => (await read(host), []);
}

const REPAIR_HINT = "Fix the file, restore it from a backup or move it away.";

const acceptances: Check = (host) =>
  auditAcceptedRecords(host).findings.map(({ id, scope, reason, message, hint }) =>
    error(
      reason,
      message.includes(id) ? message : `${id}: ${message}`,
      hint,
      lessonPath(host.roots, scope, id),
    )
  );

const memory: Check = ({ system, roots }) =>
  selectScopes(roots).flatMap((scope) =>
    [memoryDir, memoryProposalsDir].map((dirOf) => scanFolder(system, dirOf(roots, scope), scope))
  ).flatMap(({ entries, problems }) => [
    ...problems.map(({ path, reason }) =>
      error(reason, `${path} is not read as memory`, PROBLEM_REMEDIES[reason], path)
    ),
    ...entries.filter(({ status }) => ![...MEMORY_STATUSES, ...CURRENT_STATUSES].includes(status)).map((
      { path, status },
    ) =>
      warning(
        "unknown-status",
        `${path} is not recalled: its status is "${status}"`,
        "Write `Status: accepted`.",
        path,
      )
    ),
  ]);

/** Only whether each folder is there: to compare its files would take a grant on it. */
const externalSkills: Check = (host) =>
  [...readImports(host)].filter(([, { sourceRef }]) => !host.found?.includes(sourceRef)).map((
    [name, { sourceRef }],
  ) =>
    warning(
      "external-skill-gone",
      `The external skill ${name} is no longer at ${sourceRef}`,
      "Put it back. `keryx bundle verify --external-imports` checks every external skill.",
      externalRegistryPath(host.roots),
    )
  );

const documents: Check = ({ system, roots }) =>
  selectScopes(roots).flatMap((scope) => {
    const root = scopeRoot(roots, scope);
    const skills = listSkills(system, root);
    const listings = [skills, ...[listAgents, listRules, listWikiPages].map((list) => list(system, root))];
    return [
      ...listings.flatMap(({ problems }) => problems).map((it) =>
        error(it.reason, it.message, it.hint, it.path)
      ),
      ...skills.items.flatMap(findSkillWarnings).map((it) =>
        warning(it.reason, it.message, it.hint, it.path)
      ),
    ];
  });

const damaged = ({ message }: { message: string }) => error("corrupt-record", message, REPAIR_HINT);

/** A workspace that only a teammate may open is not damaged. */
const workspaces: Check = (host) =>
  listWorkspaces(host, true).skipped.filter(({ reason }) => reason !== "access_denied").map(damaged);

/** Whatever the readers above do not cover must at least be JSON. Skills may hold any file. */
export const anyRecord: Check = ({ system, roots }) => {
  const holdsRecords = ({ path }: { path: string }) =>
    !/^(skills|project-skills)$|(^|\/)(\.\w+|engine)$/.test(path);
  const dirs = [roots.user, ...roots.initialised ? [roots.meta] : []];
  if (roots.initialised && roots.data !== `${roots.meta}/data`) dirs.push(roots.data);
  return dirs.flatMap((dir) =>
    [...system.walk(dir, holdsRecords)].filter(({ kind, name }) => kind === "file" && name.endsWith(".json"))
      // A larger file is left to its own reader, which knows its limit.
      .filter(({ file }) => (file.stat()?.size ?? 0) <= MAX_EDITED_FILE_BYTES)
      .flatMap(({ path }) => {
        const cause = parseLooseJson(system.readText(`${dir}/${path}`) ?? "").error;
        return cause ? [refusalToFinding(corruptRecord({}, `${dir}/${path}`, cause))] : [];
      })
  );
};

export const PROJECT_RECORDS: readonly Check[] = [
  workspaces,
  (host) => listSessions(host).unreadable.map(damaged),
  readable(verifyReceipts),
  readable(readReviewConfig),
  readable(({ system, roots }) => readModelGate(system, roots)),
  readable((host) => readHooks(host, "project")),
  readable((host) => readLedger(host, "project")),
  readable(readLock),
];

/** These also run outside a project. */
export const OTHER_RECORDS: readonly Check[] = [
  acceptances,
  memory,
  documents,
  externalSkills,
  readable(modelSettings),
  readable(({ system, roots }) => hasPrivateGitignore(system, memoryDir(roots, "user"))),
  readable(readIndex),
  readable(readBaseline),
  readable((host) => readHooks(host, "user")),
  readable((host) => readLedger(host, "user")),
];
