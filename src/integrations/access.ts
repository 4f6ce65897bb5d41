// The files that a command's grant must cover to work on integrations.
import { dirname, join } from "pathe";
import { INSTALL_SCOPES, type InstallScope, type Surface } from "../clients/client.ts";
import { clientPath, expandHome, placePath } from "../clients/files.ts";
import { TEAM_FILES } from "../clients/reading.ts";
import { CLIENTS } from "../clients/registry.ts";
import { learningDir, ledgerDir, manifestPath, sharedCopiesPath, userLedgerPath } from "../store/layout.ts";
import { ancestors, isWithin, TEMP_SUFFIX, tryRealPath } from "../store/paths.ts";
import { peekList, peekText } from "../store/peek.ts";
import { type Roots, SCOPES } from "../store/roots.ts";
import { MAX_EDITED_FILE_BYTES } from "../text/limits.ts";
import { type ClientSurface, isFolder, selectClientSurfaces, type Selection } from "./selection.ts";
import { installedUserFiles } from "./user_access.ts";

export interface Access {
  read: string[];
  write: string[];
  writeFiles: string[];
  find: string[];
}

function slotPaths(
  roots: Roots,
  slots: ClientSurface[],
  scopes: readonly InstallScope[] = INSTALL_SCOPES,
): string[] {
  return [...new Set(slots.flatMap(({ place }) => scopes.map((scope) => placePath(roots, place, scope))))];
}

/** The folders between the project and these paths, without keryx's own and git's. */
function parentFolders(roots: Roots, paths: string[]): Set<string> {
  return new Set(
    paths.filter((path) => !isWithin(roots.data, path) && !isWithin(roots.meta, path))
      .flatMap((path) => [...ancestors(dirname(path))])
      .filter((dir) => dir !== roots.project && isWithin(roots.project, dir) && !/\/\.git(\/|$)/.test(dir)),
  );
}

/** Only the launcher can ask this of a file that is not granted yet. */
function fileHolds(path: string, text: string): boolean {
  return peekText(path, MAX_EDITED_FILE_BYTES)?.includes(text) ?? false;
}

/** What a surface is made from. */
function sourcePaths(roots: Roots, { client, surface, place }: ClientSurface): string[] {
  if (place.kind === "skills") {
    return [join(roots.meta, "skills"), join(roots.meta, "project-skills"), join(roots.user, "skills")];
  }
  if (place.kind === "rules") {
    return [join(roots.meta, "rules"), ...place.alsoReads ? [clientPath(roots, place.alsoReads)] : []];
  }
  if (place.kind === "agents") return [join(roots.meta, "agents"), join(roots.user, "agents")];
  if (place.kind === "hooks" && place.filters) return SCOPES.map((scope) => learningDir(roots, scope));
  if (place.kind !== "block") return [];
  if (surface === "lessons") {
    const instructions = client.reads?.groups.flat().map((path) => clientPath(roots, path)) ?? [];
    return [...SCOPES.map((scope) => learningDir(roots, scope)), ...instructions];
  }
  const others = [...place.teamFiles ?? [], ...place.ownFiles ?? []];
  return [
    join(roots.meta, "rules"),
    join(roots.meta, "project-skills"),
    ...others.map((path) => clientPath(roots, path)),
  ];
}

/** For `installSurfaces`, `uninstallSurfaces` and, with no selection, `refreshSurfaces`. */
export function writeAccess(roots: Roots, selection: Selection & { scope?: InstallScope } = {}): Access {
  const slots = selectClientSurfaces(selection);
  const files = slots.filter((slot) => !isFolder(slot));
  const { git } = roots;
  const hooks = files.filter(({ place }) => place.kind === "hooks");
  return {
    read: [
      manifestPath(roots),
      sharedCopiesPath(roots),
      ...slotPaths(roots, hooks),
      ...slots.flatMap((slot) => sourcePaths(roots, slot)),
      ...git ? [join(git.gitDir, "index")] : [],
    ],
    write: [ledgerDir(roots), ...slotPaths(roots, slots.filter(isFolder))],
    writeFiles: [
      // A block moves from one scope's file to the other's; hooks stay in the file of their scope.
      ...slotPaths(roots, files.filter((slot) => !hooks.includes(slot))),
      ...slotPaths(roots, hooks, [selection.scope ?? "local"]),
      ...selection.scope
        ? []
        : slotPaths(roots, hooks, ["shared"]).filter((path) => fileHolds(path, "keryx")),
      ...slots.some(isFolder) ? [sharedCopiesPath(roots)] : [],
      ...git ? [join(git.commonDir, "info/exclude")] : [],
    ],
    // The journal notes which folders a change creates.
    find: ["keryx", ...parentFolders(roots, slotPaths(roots, slots))],
  };
}

export function teamPaths(roots: Roots): string[] {
  return TEAM_FILES.map((file) => clientPath(roots, file));
}

/** For `learn publish`, which also refreshes the blocks that follow from the team's files. */
export function publishAccess(roots: Roots): Access {
  const { read, write, writeFiles, find } = writeAccess(roots, { surfaces: ["lessons", "rules-export"] });
  const hooks = slotPaths(
    roots,
    selectClientSurfaces({ surfaces: ["lessons"] }).filter(({ place }) => place.kind !== "block"),
  );
  const instructions = CLIENTS.flatMap(({ reads }) => reads ?? [])
    .flatMap(({ groups, setting }) => [...groups.flat(), ...setting?.files ?? []])
    .filter((file) => !file.startsWith("~/"));
  return {
    read: [...read, ...instructions.map((file) => clientPath(roots, file))],
    write,
    writeFiles: [...writeFiles.filter((path) => !hooks.includes(path)), ...teamPaths(roots)],
    find,
  };
}

/** For undoing any change to clients' files. It comes from the clients' tables, and never from the journal. */
export function recoveryAccess(roots: Roots): Pick<Access, "write" | "writeFiles"> {
  const access = writeAccess(roots, { scope: "shared" });
  access.writeFiles.push(...writeAccess(roots, { scope: "local" }).writeFiles, ...teamPaths(roots));
  // A folder that links to one above the store would widen what the store's own journal can reach.
  const write = [...access.write, ...emptiableFolders(roots, access)]
    .filter((dir) => ![roots.meta, roots.data].some((store) => isWithin(tryRealPath(dir), store)));
  return { write, writeFiles: access.writeFiles };
}

/** For `installedSurfaces`, `detectClients` and dry runs. */
export function readAccess(roots: Roots, selection: Selection = {}): Access {
  const { read, write, writeFiles, find } = writeAccess(roots, selection);
  const signs = CLIENTS.flatMap(({ signs }) => signs.map((sign) => expandHome(roots, sign)));
  const user = [userLedgerPath(roots), ...installedUserFiles(roots)];
  return {
    read: [...read, ...write, ...writeFiles, ...user, ...teamPaths(roots)],
    write: [],
    writeFiles: [],
    find: [...find, ...signs],
  };
}

/** For `checkIntegrations`, which also looks at the settings that can switch hooks off. */
export function checkAccess(roots: Roots): Access {
  const access = readAccess(roots);
  const settings = CLIENTS.flatMap(({ userSettings }) =>
    userSettings ? [clientPath(roots, userSettings)] : []
  );
  const inMain = selectClientSurfaces().flatMap(({ place }) =>
    place.kind === "hooks" && place.fromMainCheckout ? [join(roots.mainProject, place.path)] : []
  );
  return { ...access, read: [...access.read, ...settings, ...inMain] };
}

/** The clients whose file for this surface has a block with this marker. */
function findClientsWithBlock(roots: Roots, surface: Surface, marker: string): string[] {
  const hasBlock = (path: string) => fileHolds(path, marker);
  return selectClientSurfaces({ surfaces: [surface] })
    .filter((slot) => slot.place.kind === "block" && slotPaths(roots, [slot]).some(hasBlock))
    .map(({ client }) => client.id);
}

/** The clients whose instruction file has a rule index. Runs in the launcher, to narrow a grant to them. */
export function runtimesWithRuleIndex(roots: Roots): string[] {
  return findClientsWithBlock(roots, "rules-export", "<!-- keryx:rules -->");
}

/** For seeing which clients get lessons, and for refreshing the lessons blocks that exist. Runs in the launcher. */
export function lessonBlocksAccess(roots: Roots): Access {
  const selection = { surfaces: ["lessons"] };
  const runtimes = findClientsWithBlock(roots, "lessons", "<!-- keryx:lessons -->");
  const reading = readAccess(roots, selection);
  if (runtimes.length === 0) return reading;
  const { write, writeFiles } = writeAccess(roots, { ...selection, runtimes });
  return { ...reading, write, writeFiles };
}

/**
 * The project's folders that hold nothing but granted paths, so that uninstall can take away one that it
 * empties. Runs in the launcher, which may still list them.
 */
export function emptiableFolders(roots: Roots, { write, writeFiles }: Access): string[] {
  const granted = new Set([...write, ...writeFiles, ...writeFiles.map((path) => path + TEMP_SUFFIX)]);
  const holdsOnlyGranted = (dir: string): boolean =>
    peekList(dir)?.every(({ name, kind }) =>
      granted.has(join(dir, name)) ||
      (kind === "directory" && parents.has(join(dir, name)) && holdsOnlyGranted(join(dir, name)))
    ) ?? false;
  const parents = parentFolders(roots, [...write, ...writeFiles]);
  return [...parents].filter(holdsOnlyGranted);
}
