// Passes a change of the store on to the connected clients.
import { integrationSources } from "../../app/integration_sources.ts";
import { conflictRefusal } from "../../bundle/install/conflicts.ts";
import { refreshSurfaces, type Report } from "../../integrations/install.ts";
import { readSharedCopies } from "../../integrations/ledger.ts";
import { type Refusal, toRefusals } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { KNOWLEDGE } from "./grants.ts";

export interface Refreshed {
  clients?: Report;
  refusals: readonly Refusal[];
}

/** With `isStrict`, an edited copy that the team shares is a conflict. The store has changed whatever fails here. */
export async function refreshClients(
  host: Host,
  overwrite: readonly string[],
  isStrict: boolean,
): Promise<Refreshed> {
  try {
    const { problems, ...clients } = await refreshSurfaces(host, integrationSources(host), {
      ...KNOWLEDGE,
      overwrite,
    });
    const edited = isStrict ? clients.kept.filter(({ reason }) => reason === "user-modified") : [];
    const shared = edited.length > 0 && readSharedCopies(host)?.copies || {};
    const conflicts = edited.filter(({ path }) => path in shared).map(({ path }) =>
      conflictRefusal(path, "user-modified")
    );
    return { clients, refusals: [...problems, ...conflicts] };
  } catch (error) {
    return { refusals: toRefusals(error) };
  }
}
