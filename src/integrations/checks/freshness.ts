// Whether what is installed is what keryx would write now: each check is a dry run of `update`.
import { readRegion } from "../../text/regions.ts";
import { refusalsOf } from "../../refusal.ts";
import { excludePath, updateExcludes } from "../exclude.ts";
import type { Sighting } from "../sightings.ts";
import { holdsPrivate } from "../scope.ts";
import { refresh } from "../steps.ts";
import { COPY_NOTE, RULES } from "../surfaces/team_text.ts";
import type { Target, Work } from "../work.ts";
import { type Finding, installCommand, UPDATE } from "./finding.ts";

function staleness(work: Work, plan: Work, target: Target, name: string): Pick<Finding, "check" | "message"> {
  const { place, surface, scope, path } = target;
  const text = work.files.text.bind(work.files);
  if (place.kind === "block" && place.restoresTeamText === "copy" && scope === "local") {
    const [was, is] = [text(path), plan.files.text(path)].map((version) =>
      readRegion(version, RULES, name)?.split(COPY_NOTE)[0]
    );
    if (is !== undefined && was !== is && text(path).includes(COPY_NOTE)) {
      return { check: "stale-copy", message: `${name} has a stale copy of AGENTS.md` };
    }
  }
  const [program = ""] = work.host.self.slice(-1);
  if (holdsPrivate(target) && place.kind !== "block" && scope === "local" && !text(path).includes(program)) {
    return { check: "moved-binary", message: `${name} calls keryx at another path than ${program}` };
  }
  return { check: "stale-surface", message: `The ${surface} surface in ${name} is out of date` };
}

export function checkFreshness(work: Work, { target, state, problem }: Sighting, name: string): Finding[] {
  const base = { severity: "error", runtime: target.client.id, path: name } as const;
  const refused = (
    { reason, message, hint }: NonNullable<Sighting["problem"]>,
  ) => [{ ...base, check: reason, message, remedy: hint }];
  if (problem) return refused(problem);
  if (state === "missing") {
    const remedy = `Run ${installCommand(target)}, or uninstall it to forget it.`;
    return [{
      ...base,
      check: "missing-surface",
      message: `The ${target.surface} surface is gone from ${name}`,
      remedy,
    }];
  }
  if (target.scope === "local" && holdsPrivate(target) && work.isTracked(target.path)) {
    const message = `git tracks ${name}, which holds settings of this machine`;
    const remedy = target.place.localPath
      ? `Run \`git rm --cached ${name}\`.`
      : `${UPDATE} It writes the shared form.`;
    return [{ ...base, check: "local-file-tracked", message, remedy }];
  }
  const plan = work.fork();
  try {
    refresh(plan, target);
  } catch (error) {
    return refused(refusalsOf(error)[0]!);
  }
  const edited = [...plan.kept.values()].filter(({ reason }) => reason === "user-modified").map((
    { path },
  ): Finding => ({
    ...base,
    check: "edited-copy",
    severity: "warning",
    path,
    message: `${path} was edited, so keryx no longer updates it`,
    remedy: "Make the edit in keryx's own file, delete this copy and run `keryx update`.",
  }));
  if (plan.files.list().length === 0) return edited;
  return [{ ...base, ...staleness(work, plan, target, name), remedy: UPDATE }, ...edited];
}

export function checkExcludes(work: Work): Finding[] {
  const plan = work.fork();
  updateExcludes(plan, []);
  if (plan.files.list().length === 0) return [];
  const message = "git would commit files that belong to this machine";
  return [{
    check: "not-ignored",
    severity: "error",
    path: work.name(excludePath(work)!),
    message,
    remedy: UPDATE,
  }];
}
