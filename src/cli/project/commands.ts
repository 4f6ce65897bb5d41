import { dirname, join } from "pathe";
import { recordedSources } from "../../bundle/external/sources.ts";
import { ADOPT_FOLDERS } from "../../clients/files.ts";
import { checkAccess, readAccess, writeAccess } from "../../integrations/access.ts";
import { installedUserFiles, userAccess } from "../../integrations/user_access.ts";
import { OFF_SWITCH } from "../../learn/capture/settings.ts";
import { staleCheckAccess } from "../../learn/references/access.ts";
import { combineGrants, stores } from "../../sandbox/grant.ts";
import { AGENT_MARKERS } from "../../security/consent.ts";
import {
  captureFolders,
  learningDir,
  learningDirs,
  ledgerDir,
  projectTrustDir,
  promptChoicePath,
  trustDir,
} from "../../store/layout.ts";
import { tryRealPath } from "../../store/paths.ts";
import { hasOwnStore } from "../../store/roots.ts";
import { type Command, command, dryRun, json } from "../command.ts";
import { deliveryGrant } from "../learn/grants.ts";
import { historyGrant, hooksFiles, hookSwitchGrant, ignorePaths } from "./grants.ts";

const hookSwitch = {
  args: { id: { brief: "The hook's id, or a unique start of it", suggests: ["keryx.learning-observer"] } },
  flags: { scope: { brief: "Change only this scope's hooks.json", values: ["project", "user"] }, json },
} as const;

export const commands: readonly Command[] = [
  command({
    name: "init",
    brief: "Set up keryx in a project",
    details: "Creates .metaproject/ and keeps its private parts out of git. Safe to repeat. At a terminal " +
      "it finds your agent clients, and offers hooks, adoption and history import.",
    examples: ["keryx init"],
    flags: { json },
    offers: ["integrations install", "adopt", "learn import"],
    createsProject: true,
    findProject: () => ({ withinCheckout: true }),
    grant: (call) => {
      const { roots } = call;
      const find = ADOPT_FOLDERS.map((folder) => join(roots.project, folder));
      return combineGrants(
        { read: [promptChoicePath(roots)], writeFiles: ignorePaths(roots), find, env: AGENT_MARKERS },
        { write: roots.data === roots.bareData ? [roots.data] : [] },
        readAccess(roots),
        historyGrant(call),
      );
    },
    load: async () => (await import("./init.ts")).init,
  }),
  command({
    name: "update",
    brief: "Bring keryx's managed files up to date",
    details: "Renews the ignore blocks and every installed surface: hook commands, the rule index, copied " +
      "skills and instructions, lessons. It also masks passwords that an earlier release stored.\n" +
      "It installs nothing new and does not upgrade the binary.",
    examples: ["keryx update", "keryx update --dry-run"],
    flags: { dryRun, json },
    grant: ({ roots, input }) => {
      const files = installedUserFiles(roots);
      const user = userAccess(roots, files, input.dryRun || files.length === 0);
      if (!roots.initialised && files.length > 0) return user;
      return input.dryRun
        ? combineGrants(
          { needsProject: true, read: [...ignorePaths(roots), ...learningDirs(roots)] },
          readAccess(roots),
        )
        : combineGrants({ needsProject: true, writeFiles: ignorePaths(roots) }, writeAccess(roots), user, {
          write: [...learningDirs(roots), ...hasOwnStore(roots) ? [roots.meta, roots.bareData] : []],
        });
    },
    load: async () => (await import("./update.ts")).update,
  }),
  command({
    name: "status",
    brief: "Show the project's state and the next step",
    details: "`keryx` with no command does the same.",
    examples: ["keryx status"],
    flags: { json },
    grant: (call) =>
      combineGrants(
        { read: stores(call.roots), env: [OFF_SWITCH] },
        checkAccess(call.roots),
        staleCheckAccess(call.roots),
        historyGrant(call),
      ),
    load: async () => (await import("./status.ts")).status,
  }),
  command({
    name: "doctor",
    brief: "Find what is broken, with a remedy for each",
    details: "Exits 1 if it finds an error. A warning alone exits 0.",
    examples: ["keryx doctor"],
    flags: { json },
    // It writes only to find out whether the hook could.
    grant: ({ roots }) =>
      combineGrants(
        { read: stores(roots), write: roots.initialised ? captureFolders(roots) : [], env: [OFF_SWITCH] },
        { find: recordedSources(roots) },
        staleCheckAccess(roots),
        checkAccess(roots),
      ),
    load: async () => (await import("./doctor.ts")).doctor,
  }),
  command({
    name: "trust",
    brief: "Take over a store that came from elsewhere",
    details:
      "Accepted lessons, ledgers, tokens and queued jobs that came with a clone, an archive or a move to " +
      "this machine have no effect. This shows what each would do, and asks once. Needs a terminal " +
      "outside any agent.",
    examples: ["keryx trust", "keryx trust --list"],
    flags: { list: { kind: "boolean", brief: "Only list what is untrusted" }, json },
    grant: ({ roots, input }) => {
      const store = dirname(roots.data);
      if (input.list || input.json) return { needsProject: true, read: [roots.meta, store, roots.data] };
      // A link in `data/` may lead anywhere in the project, and is replaced by a copy.
      // A grant on a folder behind such a link would stand in the way of replacing it.
      const isLinked = [learningDir(roots, "project"), ledgerDir(roots)].some((dir) =>
        tryRealPath(dir) !== dir
      );
      const delivery = isLinked ? { read: [learningDir(roots, "user")] } : deliveryGrant(roots, "project");
      return combineGrants(delivery, {
        needsProject: true,
        env: AGENT_MARKERS,
        read: [roots.meta, roots.mainProject],
        write: [store, roots.trust?.dir ?? projectTrustDir(roots)],
      });
    },
    load: async () => (await import("./trust.ts")).trust,
  }),
  command({
    name: "hooks list",
    brief: "List the hooks that keryx shell runs",
    examples: ["keryx hooks list"],
    flags: { json },
    grant: (call) => ({ read: [...hooksFiles(call.roots), trustDir(call.roots)], env: [OFF_SWITCH] }),
    load: async () => (await import("./hooks.ts")).list,
  }),
  command({
    name: "hooks enable",
    brief: "Turn a hook on",
    examples: ["keryx hooks enable keryx.learning-observer"],
    ...hookSwitch,
    grant: hookSwitchGrant,
    load: async () => (await import("./hooks.ts")).enable,
  }),
  command({
    name: "hooks disable",
    brief: "Turn a hook off",
    examples: ["keryx hooks disable keryx.learning-observer"],
    ...hookSwitch,
    grant: hookSwitchGrant,
    load: async () => (await import("./hooks.ts")).disable,
  }),
  command({
    name: "hooks trust",
    brief: "Read the project's hooks, and let keryx shell run them",
    details: "Needs a terminal outside any agent. The trust ends when hooks.json changes.",
    examples: ["keryx hooks trust", "keryx hooks trust --revoke"],
    flags: { revoke: { kind: "boolean", brief: "Take the trust back" } },
    grant: ({ roots }) => ({
      needsProject: true,
      read: [join(roots.meta, "hooks.json")],
      write: [trustDir(roots)],
      env: AGENT_MARKERS,
    }),
    load: async () => (await import("../shell/trust.ts")).trust,
  }),
  command({
    name: "completions",
    brief: "Print a completion script for bash, zsh or fish",
    details: "bash: add `source <(keryx completions bash)` to ~/.bashrc.\n" +
      "zsh: add `source <(keryx completions zsh)` to ~/.zshrc, after compinit.\n" +
      "fish: save the script as ~/.config/fish/completions/keryx.fish.",
    examples: ["keryx completions bash"],
    args: { shell: { brief: "bash, zsh or fish", suggests: ["bash", "zsh", "fish"] } },
    grant: () => ({}),
    load: async () => (await import("./completions.ts")).completions,
  }),
];
