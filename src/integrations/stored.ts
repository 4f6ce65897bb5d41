import type { Host } from "../store/host.ts";
import { entrypointScope } from "./entrypoints.ts";
import { readLedger, readSharedCopies } from "./ledger.ts";
import { ownsMeta } from "./paths.ts";
import type { StoredState } from "./plan.ts";

/** Apart from the planning code, so that a first install need not load the schemas. */
export function readStored(host: Host): StoredState {
  return {
    ledger: readLedger(host),
    shared: ownsMeta(host.roots) ? readSharedCopies(host) : undefined,
    entrypointScope: (client) => entrypointScope(host, client),
  };
}
