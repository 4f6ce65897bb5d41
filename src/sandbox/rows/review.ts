import {
  commentsDir,
  healthHistoryDir,
  learningDir,
  lessonDecisionsPath,
  lessonsDir,
  projectSkillsDir,
  reviewConfigPath,
  reviewerProfilesDir,
} from "../../store/layout.ts";
import { githubApiUrl } from "../../learn/reviews/github_api.ts";
import { AGENT_MARKERS } from "../../security/consent.ts";
import { endpoint, namedPaths, type Rows } from "../row.ts";

export const rows: Rows = {
  "review comments collect": (call) => {
    const { roots, input, env } = call;
    const row = { needsProject: true, read: [reviewConfigPath(roots)], write: [commentsDir(roots)] };
    return input.file === undefined && input.pr !== undefined
      ? { ...row, net: endpoint(githubApiUrl(env)), env: ["GITHUB_API_URL", "GH_TOKEN", "GITHUB_TOKEN"] }
      : { ...row, named: { read: namedPaths(call, "file") } };
  },
  "review learn": ({ roots, input }) => {
    const toSkill = input.reviewer === undefined;
    const target = toSkill ? projectSkillsDir(roots) : reviewerProfilesDir(roots);
    return {
      needsProject: true,
      read: [
        lessonsDir(roots, "project"),
        lessonDecisionsPath(roots, "project"),
        reviewConfigPath(roots),
        target,
      ],
      write: input.dryRun ? [] : [target, ...toSkill ? [learningDir(roots, "project")] : []],
      env: AGENT_MARKERS,
    };
  },
  "health record": (call) => ({
    needsProject: true,
    write: [healthHistoryDir(call.roots)],
    named: { read: namedPaths(call, "reports") },
  }),
};
