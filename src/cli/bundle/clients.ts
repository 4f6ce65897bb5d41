import { ledgerPath } from "../../store/layout.ts";
import type { Context } from "../command.ts";

/** Clients load copies of skills and agents, and an index of rules, which only `keryx update` refreshes. */
export function remindOfClients({ system, roots, out }: Context, changed: readonly string[]): void {
  const isLoaded = changed.some((path) => /^((project-)?skills|agents|rules)\//.test(path));
  if (isLoaded && system.exists(ledgerPath(roots))) {
    out.note("Run `keryx update` to pass this on to your agent clients.");
  }
}
