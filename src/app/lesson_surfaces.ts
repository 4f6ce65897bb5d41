// The clients that get lessons. Needs `lessonBlocksAccess`, or `readAccess` where nothing is written.
import { DEFAULT_CLIENT, findClient } from "../clients/registry.ts";
import { renewFilters } from "../integrations/filters.ts";
import type { SurfaceEntry } from "../integrations/inspect.ts";
import { refreshSurfaces } from "../integrations/install.ts";
import { detectClients, installedSurfaces } from "../integrations/installed.ts";
import { type Refusal, toRefusals } from "../refusal.ts";
import type { Host } from "../store/host.ts";
import { integrationSources } from "./integration_sources.ts";

const surfaces = ["lessons"];

export function lessonSurfaces(host: Host): SurfaceEntry[] {
  return installedSurfaces(host, { surfaces }).filter(({ state }) => state === "installed");
}

export function installLessonsCommand(host: Host): string {
  const { id } = detectClients(host).find(({ places }) => places.lessons) ?? DEFAULT_CLIENT;
  return `keryx integrations install --runtime ${id} --surface lessons`;
}

export interface RefreshedBlocks {
  /** False only if no client is known to get lessons. */
  isInstalled: boolean;
  updated: string[];
  problems: readonly Refusal[];
}

/** Rewrites the lessons blocks that this user installed. It never throws, since the decision before it stands. */
export async function refreshLessonBlocks(host: Host): Promise<RefreshedBlocks> {
  try {
    const present = installedSurfaces(host, { surfaces }).filter(({ state }) => state !== "missing");
    const blocks = present.filter(({ runtime }) => findClient(runtime)?.places.lessons?.kind === "block");
    if (blocks.length === 0) return { isInstalled: present.length > 0, updated: [], problems: [] };
    const runtimes = blocks.map(({ runtime }) => runtime);
    const { changes, problems } = await refreshSurfaces(host, integrationSources(host), {
      runtimes,
      surfaces,
    });
    const updated = changes.map(({ path }) => path).filter((path) => blocks.some((it) => it.path === path));
    return { isInstalled: true, updated, problems };
  } catch (error) {
    return { isInstalled: true, updated: [], problems: toRefusals(error) };
  }
}

/** Needs `filtersAccess`. It never throws either. */
export function refreshGuardFilters(host: Host): Omit<RefreshedBlocks, "isInstalled"> {
  return renewFilters(host, integrationSources(host));
}
