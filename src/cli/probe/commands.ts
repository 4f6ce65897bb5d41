import { join } from "pathe";
import { demoFolder, SKILLS_FOLDER } from "../../probe/settings.ts";
import { namedPaths } from "../../sandbox/grant.ts";
import { AGENT_MARKERS } from "../../security/consent.ts";
import { baselinePaths } from "../../store/layout.ts";
import { type Command, command, json } from "../command.ts";
import { checkGrant, readRunbooksGrant, serveGrant, withWorkdir, writeRunbooksGrant } from "./grants.ts";

const name = { brief: "The runbook's name" };
const runbooks = () => import("./runbook.ts");

export const commands: readonly Command[] = [
  command({
    name: "probe serve",
    brief: "Take alerts over HTTP, investigate them and report back",
    details: "Settings come from HOOKPROBE_* variables (see docs/investigator.md). The console is at /ui.",
    examples: ["keryx probe serve"],
    grant: serveGrant,
    load: async () => (await import("./serve.ts")).serve,
  }),
  command({
    name: "probe check",
    brief: "Test the model, the data sources, the callback and Slack",
    details:
      "Run it with the service's variables. It asks the model one short question and posts one test report " +
      "to the callback and to Slack. It starts no investigation, and exits 1 if anything fails.",
    examples: ["keryx probe check"],
    flags: { json },
    grant: checkGrant,
    load: async () => (await import("./check.ts")).check,
  }),
  command({
    name: "probe demo",
    brief: "Show a scripted investigation; needs no key or network",
    examples: ["keryx probe demo"],
    flags: { json },
    grant: ({ roots }) => ({ write: [demoFolder(roots)] }),
    load: async () => (await import("./demo.ts")).demo,
  }),
  command({
    name: "probe runbook list",
    brief: "List the runbooks and skills that runs can load",
    examples: ["keryx probe runbook list"],
    flags: { json },
    grant: readRunbooksGrant,
    load: async () => (await runbooks()).list,
  }),
  command({
    name: "probe runbook show",
    brief: "Print a runbook, or one of its earlier versions",
    examples: ["keryx probe runbook show disk-almost-full"],
    args: { name, stamp: { brief: "A version from `history`", optional: true } },
    flags: { json },
    grant: readRunbooksGrant,
    load: async () => (await runbooks()).show,
  }),
  command({
    name: "probe runbook history",
    brief: "List a runbook's earlier versions",
    examples: ["keryx probe runbook history disk-almost-full"],
    args: { name },
    flags: { json },
    grant: readRunbooksGrant,
    load: async () => (await runbooks()).history,
  }),
  command({
    name: "probe runbook restore",
    brief: "Bring back an earlier version of a runbook",
    examples: ["keryx probe runbook restore disk-almost-full 1786700000"],
    args: { name, stamp: { brief: "A version from `history`" } },
    flags: { json },
    grant: (call) => writeRunbooksGrant(call, { env: AGENT_MARKERS }),
    load: async () => (await runbooks()).restore,
  }),
  command({
    name: "probe runbook export",
    brief: "Copy a runbook into the project's skills",
    details: "Needs a project. Files of an earlier copy that the runbook lacks are kept, and listed.",
    examples: ["keryx probe runbook export disk-almost-full"],
    args: { name },
    flags: { force: { kind: "boolean", brief: "Replace a skill of that name" }, json },
    grant: (call) =>
      withWorkdir(call, "read", [SKILLS_FOLDER], {
        needsProject: true,
        read: baselinePaths(call.roots),
        write: [join(call.roots.meta, "skills")],
        env: AGENT_MARKERS,
      }),
    load: async () => (await import("./transfer.ts")).exportCommand,
  }),
  command({
    name: "probe runbook install",
    brief: "Audit a zipped skill, and install it for runs",
    details: "With --force, files of the old version that the zip lacks are kept, and listed.",
    examples: ["keryx probe runbook install server-patrol.zip"],
    args: { archive: { brief: "A .zip file with one SKILL.md" } },
    flags: {
      name: { brief: "Install under this name" },
      force: { kind: "boolean", brief: "Replace a runbook of that name" },
      json,
    },
    grant: (call) =>
      writeRunbooksGrant(call, {
        read: baselinePaths(call.roots),
        named: { read: namedPaths(call, "archive") },
      }),
    load: async () => (await import("./transfer.ts")).install,
  }),
];
