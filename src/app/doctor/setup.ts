// Whether the project is connected and kept private as its owner expects.
import { relative } from "pathe";
import { projectHooks } from "../../agent/hooks/trust.ts";
import { listTracked } from "../../store/git_index.ts";
import { installedSurfaces } from "../../integrations/installed.ts";
import { hooksPath } from "../../knowledge/hooks.ts";
import { renewIgnoreFiles } from "../../knowledge/ignore.ts";
import { shortId } from "../../learn/records/find.ts";
import { describeReferences, findStaleLessons } from "../../learn/references/stale.ts";
import { captureStatus, lastLiveEvent } from "../../learn/status.ts";
import { displayPath, hasOwnStore } from "../../store/roots.ts";
import { count } from "../../text/strings.ts";
import { describeOmitted, OMITTED_REMEDY, planDelivery } from "../../learn/delivery/plan.ts";
import { installLessonsCommand, lessonSurfaces } from "../lesson_surfaces.ts";
import { type Check, error, refusalToFinding, warning } from "./check.ts";
import { findDataLinks } from "../trust/links.ts";
import { findUntrusted } from "../trust/untrusted.ts";
import { TRUST_HINT } from "../../store/trust.ts";

const ignoreBlocks: Check = (host) =>
  renewIgnoreFiles(host, { dryRun: true }).map(({ path }) =>
    warning("ignore-block-stale", `${path} lacks keryx's current ignore block`, "Run `keryx update`.", path)
  );

/** An ignore rule does nothing for a file that is already tracked. */
const trackedData: Check = (host) => {
  const { git, meta } = host.roots;
  if (!git) return [];
  const dir = `${relative(git.root, meta)}/data/`;
  const tracked = (listTracked(host) ?? []).filter((path) => path.startsWith(dir));
  const message = `git tracks ${count(tracked.length, "private file")} in ${dir}`;
  return tracked.length
    ? [error("private-data-tracked", message, `Run \`git rm -r --cached ${dir}\`.`, dir)]
    : [];
};

const dataLinks: Check = (host) =>
  findDataLinks(host).map((path) => {
    const message = `${displayPath(host.roots, path)} is a symbolic link, so keryx writes nothing there`;
    return error("private-data-linked", message, "Run `keryx trust`, or remove the link.", path);
  });

const untrusted: Check = async (host) =>
  [...Map.groupBy(await findUntrusted(host), ({ path }) => path)].map(([path, items]) => {
    const name = displayPath(host.roots, path);
    const message = `keryx ignores ${count(items.length, "item")} in ${name} that came from elsewhere`;
    return warning("not-trusted", message, TRUST_HINT, path);
  });

const separateStore: Check = ({ roots }) => {
  const message = "This worktree keeps its events and lessons apart from the other worktrees'";
  return hasOwnStore(roots) ? [warning("store-not-shared", message, "Run `keryx update`.", roots.data)] : [];
};

const capture: Check = (host) => {
  const { enabled, problems, dropped } = captureStatus(host);
  const lost = `The hook dropped ${count(dropped.total, "event")} (${
    Object.keys(dropped.reasons).join(", ")
  })`;
  return [
    ...problems.map(refusalToFinding),
    ...enabled
      ? []
      : [warning("learning-off", "KERYX_LEARNING=off stops all observation", "Unset it to learn again.")],
    ...dropped.total ? [warning("events-dropped", lost, "See `keryx learn status`.")] : [],
  ];
};

/** Finds what settings cannot show: the client was not restarted, or does not trust the folder. */
const silentHooks: Check = (host) => {
  const hooks = installedSurfaces(host, { surfaces: ["observe"] }).find(({ state }) => state === "installed");
  if (!hooks || lastLiveEvent(host)) return [];
  const remedy =
    "Start a new session here. If this persists, check that the client trusts the folder and its hooks.";
  return [
    warning("hooks-never-fired", "Hooks are installed, but no event has come from them", remedy, hooks.path),
  ];
};

const lessonsOverBudget: Check = (host) => {
  const { length } = planDelivery(host).omitted;
  return length > 0 ? [warning("lessons-over-budget", describeOmitted(length), OMITTED_REMEDY)] : [];
};

const lessonsNotInstalled: Check = (host) => {
  if (planDelivery(host).delivered.length === 0 || lessonSurfaces(host).length > 0) return [];
  const message = "No client gets your accepted lessons when a session starts";
  return [warning("lessons-not-installed", message, `Run \`${installLessonsCommand(host)}\`.`)];
};

const staleLessons: Check = (host) =>
  findStaleLessons(host).map(({ lesson, gone }) => {
    const message = `The lesson ${shortId(lesson.id)} names something that no longer exists: ${
      describeReferences(gone)
    }`;
    return warning("lesson-stale", message, "Keep, edit or retire it in `keryx inbox`.");
  });

const untrustedHooks: Check = (host) => {
  const { commands, trusted } = projectHooks(host);
  if (trusted || commands.length === 0) return [];
  const path = hooksPath(host.roots, "project");
  const message = `keryx shell skips ${count(commands.length, "hook")} in ${path} until you trust the file`;
  return [warning("project-hooks-untrusted", message, "Run `keryx hooks trust`.", path)];
};

export const SETUP: readonly Check[] = [
  ignoreBlocks,
  trackedData,
  dataLinks,
  untrusted,
  separateStore,
  capture,
  silentHooks,
  lessonsOverBudget,
  lessonsNotInstalled,
  staleLessons,
  untrustedHooks,
];
