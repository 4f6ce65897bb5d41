import { type InstallScope, SURFACES } from "../../clients/client.ts";
import { HISTORY_VARIABLES } from "../../clients/history.ts";
import { CLIENTS } from "../../clients/registry.ts";
import { checkAccess, emptiableFolders, readAccess, writeAccess } from "../../integrations/access.ts";
import { DEFAULT_SURFACES, type SelectionFlags, toSelection } from "../../integrations/selection.ts";
import {
  DEFAULT_USER_SURFACES,
  installedUserFiles,
  selectUserSurfaces,
  userAccess,
} from "../../integrations/user_access.ts";
import type { Call, Grant } from "../../sandbox/grant.ts";
import { userLedgerPath } from "../../store/layout.ts";
import { type Command, command, dryRun, json } from "../command.ts";

const runtime = {
  kind: "list",
  placeholder: "ids",
  brief: `${CLIENTS.map(({ id }) => id).join(", ")} or all`,
  suggests: [...CLIENTS.map(({ id }) => id), "all"],
} as const;
const surface = {
  kind: "list",
  placeholder: "names",
  brief: `${SURFACES.join(", ")} or all`,
  suggests: [...SURFACES, "all"],
} as const;
const scope = {
  values: ["local", "shared", "user"],
  brief: "For you in this project, for the team to commit, or for you in all projects",
} as const;
const change = { runtime: { ...runtime, required: true }, surface, scope, dryRun, json } as const;

type Change = SelectionFlags & { scope: InstallScope | undefined; dryRun: boolean };

function projectAccess({ roots, input }: Call<Change>, fallback?: readonly string[]) {
  const selection = { ...toSelection(input, fallback), scope: input.scope };
  return input.dryRun ? readAccess(roots, selection) : writeAccess(roots, selection);
}

function userGrant(
  { roots, env, input }: Call<Change>,
  fallback?: readonly string[],
): Grant {
  const files = selectUserSurfaces(roots, env, toSelection(input, fallback)).map(({ place }) => place.path);
  const access = userAccess(roots, [...files, ...installedUserFiles(roots)], input.dryRun);
  return { ...access, env: HISTORY_VARIABLES };
}

export const commands: readonly Command[] = [
  command({
    name: "integrations install",
    brief: "Connect an agent client to keryx",
    details: `observe       hooks that record what happens in sessions
lessons       gives each session the lessons that you accepted
guard         acts on a lesson when a call matches it
rules-export  an index of the project's rules in the instruction file
rules         each rule as a file that the client loads by path
skills        copies skills, with applied lessons, to the client's folder
agents        writes agent definitions in the client's format
mcp           registers \`keryx serve-mcp\`

Without --surface: skills and mcp, or with --scope user, observe and lessons. \`all\` leaves out guard and rules. Running it again brings them up to date.`,
    examples: [
      "keryx integrations install --runtime all --surface all",
      "keryx integrations install --runtime claude --surface observe,lessons",
      "keryx integrations install --runtime all --surface rules,rules-export",
      "keryx integrations install --runtime codex --surface mcp --scope shared",
      "keryx integrations install --runtime claude --scope user",
    ],
    flags: change,
    grant: (call) =>
      call.input.scope === "user"
        ? userGrant(call, DEFAULT_USER_SURFACES)
        : { needsProject: true, ...projectAccess(call, DEFAULT_SURFACES) },
    load: async () => (await import("./change.ts")).install,
  }),
  command({
    name: "integrations uninstall",
    brief: "Take keryx out of an agent client's files",
    details:
      "Removes only what keryx wrote. Without --surface or --scope: all that is in this project, the " +
      "team's files too.\n--scope local takes out only your own set-up, and says what stays.",
    examples: [
      "keryx integrations uninstall --runtime all",
      "keryx integrations uninstall --runtime all --scope local",
      "keryx integrations uninstall --runtime claude --surface observe",
    ],
    flags: change,
    grant: (call) => {
      if (call.input.scope === "user") return userGrant(call);
      const access = projectAccess(call);
      return {
        needsProject: true,
        ...access,
        find: [...access.find, userLedgerPath(call.roots)],
        write: [...access.write, ...emptiableFolders(call.roots, access)],
      };
    },
    load: async () => (await import("./change.ts")).uninstall,
  }),
  command({
    name: "integrations list",
    brief: "Show each client's surfaces, and which are installed",
    examples: ["keryx integrations list", "keryx integrations list --runtime cursor"],
    flags: { runtime, surface, json },
    grant: (call) => readAccess(call.roots, toSelection(call.input)),
    load: async () => (await import("./list.ts")).list,
  }),
  command({
    name: "integrations doctor",
    brief: "Find installed surfaces that do not work",
    details: "Exits 1 if it finds an error. A warning alone exits 0.",
    examples: ["keryx integrations doctor"],
    flags: { runtime, surface, json },
    grant: ({ roots }) => ({ needsProject: installedUserFiles(roots).length === 0, ...checkAccess(roots) }),
    load: async () => (await import("./doctor.ts")).doctor,
  }),
];
