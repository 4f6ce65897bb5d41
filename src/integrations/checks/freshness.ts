// Whether what is installed is what keryx would write now: each check is a dry run of `update`.
import { type Refusal, toRefusal } from "../../refusal.ts";
import { sharedCopiesPath } from "../../store/layout.ts";
import { readRegion } from "../../text/regions.ts";
import { excludePath, updateExcludes } from "../exclude.ts";
import type { SurfaceState } from "../inspect.ts";
import { readUnmergedSides } from "../ledger.ts";
import type { InstallPlan, Target } from "../plan.ts";
import { holdsPrivate } from "../scope.ts";
import { refresh } from "../steps.ts";
import { COPY_NOTE, RULES } from "../surfaces/team_text.ts";
import { type Finding, installCommand, surfaceErrors, UPDATE } from "./finding.ts";

function explainStaleness(
  plan: InstallPlan,
  refreshed: InstallPlan,
  target: Target,
  name: string,
): Pick<Finding, "check" | "message"> {
  const { place, surface, scope, path } = target;
  if (place.kind === "block" && place.restoresTeamText === "copy" && scope === "local") {
    const [was, is] = [plan, refreshed].map(({ files }) =>
      readRegion(files.text(path), RULES, name)?.split(COPY_NOTE)[0]
    );
    if (is !== undefined && was !== is && plan.files.text(path).includes(COPY_NOTE)) {
      return { check: "stale-copy", message: `${name} has a stale copy of AGENTS.md` };
    }
  }
  const [program = ""] = plan.host.self.slice(-1);
  const callsByPath = holdsPrivate(target) && place.kind !== "block" && scope !== "shared";
  if (callsByPath && !plan.files.text(path).includes(program)) {
    return { check: "moved-binary", message: `${name} calls keryx at another path than ${program}` };
  }
  return { check: "stale-surface", message: `The ${surface} surface in ${name} is out of date` };
}

export function checkFreshness(
  plan: InstallPlan,
  { target, state, problem }: SurfaceState,
  name: string,
): Finding[] {
  const toError = surfaceErrors(target, name);
  const refused = ({ reason, message, hint }: Refusal) => [toError(reason, message, hint)];
  if (problem) return refused(problem);
  if (state === "missing") {
    const remedy = `Run ${installCommand(target)}, or uninstall it if you no longer want it.`;
    return [toError("missing-surface", `The ${target.surface} surface is gone from ${name}`, remedy)];
  }
  if (target.scope === "local" && holdsPrivate(target) && plan.isTracked(target.path)) {
    const remedy = target.place.localPath
      ? `Run \`git rm --cached ${name}\`.`
      : `${UPDATE} It writes the shared form.`;
    const message = `git tracks ${name}, which holds settings of this machine`;
    return [toError("local-file-tracked", message, remedy)];
  }
  const refreshed = plan.fork();
  try {
    refresh(refreshed, target);
  } catch (error) {
    return refused(toRefusal(error));
  }
  const edited = [...refreshed.kept.values()].filter(({ reason }) => reason === "user-modified");
  const warnings = [
    ...edited.map(({ path }) => ({
      reason: "edited-copy",
      path,
      message: `${path} was edited, so keryx no longer updates it`,
      hint: "Make the edit in keryx's own file, delete this copy and run `keryx update`.",
    })),
    ...refreshed.problems.values(),
  ].map(({ reason, path, message, hint }): Finding => ({
    ...toError(reason, message, hint),
    severity: "warning",
    path,
  }));
  if (refreshed.files.list().length === 0) return warnings;
  const { check, message } = explainStaleness(plan, refreshed, target, name);
  return [toError(check, message, UPDATE), ...warnings];
}

export function checkExcludes(plan: InstallPlan): Finding[] {
  const refreshed = plan.fork();
  updateExcludes(refreshed, []);
  if (refreshed.files.list().length === 0) return [];
  const path = plan.name(excludePath(plan)!);
  const message = "git would commit files that belong to this machine";
  return [{ check: "not-ignored", severity: "error", path, message, remedy: UPDATE }];
}

export function checkSharedCopies(plan: InstallPlan): Finding[] {
  if (!plan.stored.shared || !readUnmergedSides(plan.host)) return [];
  const path = plan.name(sharedCopiesPath(plan.host.roots));
  const message = `${path} has git's merge markers`;
  return [{ check: "stale-surface", severity: "error", path, message, remedy: UPDATE }];
}
