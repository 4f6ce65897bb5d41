import { githubApiUrl } from "../../learn/reviews/github_api.ts";
import { endpoint, namedPaths } from "../../sandbox/grant.ts";
import { AGENT_MARKERS } from "../../security/consent.ts";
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
import { type Command, command, dryRun, json } from "../command.ts";

export const commands: readonly Command[] = [
  command({
    name: "review comments collect",
    brief: "Save a pull request's review comments for `learn extract`",
    details: "Reads the JSON that `gh api` prints, paged or not, from a file or standard input.\n" +
      "With --pr and no file it asks the GitHub API instead (GITHUB_API_URL, and GH_TOKEN or GITHUB_TOKEN).",
    examples: [
      "keryx review comments collect comments.json",
      "keryx review comments collect --repo acme/shop --pr 12",
    ],
    args: { file: { brief: "The JSON file, or - for standard input", optional: true } },
    flags: {
      repo: {
        brief: "The repository; by default that of the review-learning config",
        placeholder: "owner/name",
      },
      pr: { kind: "number", brief: "The pull request's number", placeholder: "n" },
      sha: { brief: "The head commit, which is noted with the comments", placeholder: "commit" },
      json,
    },
    grant: (call) => {
      const { roots, input, env } = call;
      const grant = { needsProject: true, read: [reviewConfigPath(roots)], write: [commentsDir(roots)] };
      return input.file === undefined && input.pr !== undefined
        ? { ...grant, net: endpoint(githubApiUrl(env)), env: ["GITHUB_API_URL", "GH_TOKEN", "GITHUB_TOKEN"] }
        : { ...grant, named: { read: namedPaths(call, "file") } };
    },
    load: async () => (await import("./collect.ts")).collect,
  }),
  command({
    name: "review learn",
    brief: "Write accepted conventions into a profile or a skill",
    details: "A reviewer's profile is .metaproject/rules/reviewers/<id>.mdc. Without --reviewer, all " +
      "conventions go into the skill that review-learning.config.json names. Refused in an agent's shell.",
    examples: ["keryx review learn --reviewer rv-5d41402abc4b2a76", "keryx review learn --dry-run"],
    flags: {
      reviewer: { brief: "The id that `learn review` shows", placeholder: "id" },
      dryRun,
      json,
    },
    grant: ({ roots, input }) => {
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
    load: async () => (await import("./learn.ts")).learn,
  }),
  command({
    name: "health record",
    brief: "Record lint, test and coverage reports as one snapshot",
    details:
      "Reads SARIF, JUnit XML and lcov. A finding that appears in two snapshots becomes a candidate at the next `learn extract`.",
    examples: [
      "keryx health record lint.sarif junit.xml lcov.info",
      "keryx health record junit.xml --skill api/testing",
    ],
    args: { reports: { brief: "Report files; standard input if none", variadic: true, optional: true } },
    flags: {
      skill: { brief: "The part of the project that the reports are about", placeholder: "module/name" },
      minCoverage: {
        kind: "number",
        brief: "Line coverage under this is a finding",
        placeholder: "percent",
        default: 80,
      },
      json,
    },
    grant: (call) => ({
      needsProject: true,
      write: [healthHistoryDir(call.roots)],
      named: { read: namedPaths(call, "reports") },
    }),
    load: async () => (await import("./health.ts")).record,
  }),
];
