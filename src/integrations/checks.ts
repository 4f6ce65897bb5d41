import { catchRefusal, Refusal } from "../refusal.ts";
import type { Host } from "../store/host.ts";
import { displayPath } from "../store/roots.ts";
import { checkRuns } from "./checks/dead_hooks.ts";
import type { Finding } from "./checks/finding.ts";
import { checkExcludes, checkFreshness, checkSharedCopies } from "./checks/freshness.ts";
import { checkHiddenFiles } from "./checks/hidden.ts";
import { findPendingChange } from "./commit.ts";
import { inspectSurfaces, type SurfaceState } from "./inspect.ts";
import { InstallPlan, type Sources } from "./plan.ts";
import { selectedClients, type Selection } from "./selection.ts";
import { inspectUserSurfaces, planForUser } from "./user_scope.ts";

export type { Finding };

/** A file that stops a check is itself the finding. */
function runCheck(check: () => Finding[]): Finding[] {
  const result = catchRefusal(check);
  if (!(result instanceof Refusal)) return result;
  const { reason, path = "", message, hint } = result;
  return [{ check: reason, severity: "error", path, message, remedy: hint }];
}

function checkSurface(plan: InstallPlan, found: SurfaceState): Finding[] {
  const name = displayPath(plan.host.roots, found.target.path);
  const runs = found.state === "installed" ? runCheck(() => checkRuns(plan, found.target, name)) : [];
  return [...checkFreshness(plan, found, name), ...runs];
}

/** What keeps installed surfaces from working, each with its remedy. Needs `checkAccess`, and writes nothing. */
export function checkIntegrations(host: Host, sources: Sources, selection: Selection = {}): Finding[] {
  const clients = selectedClients(selection.runtimes);
  const ofUser = runCheck(() => {
    const plan = planForUser(host);
    return inspectUserSurfaces(plan, selection).flatMap((found) => checkSurface(plan, found));
  });
  const findings = runCheck(() => {
    if (!host.roots.initialised) return [];
    const pending = findPendingChange(host);
    if (pending) throw pending;
    const plan = new InstallPlan(host, sources);
    const ofSurfaces = inspectSurfaces(plan, selection).flatMap((found) => checkSurface(plan, found));
    const hidden = clients.flatMap((client) => runCheck(() => checkHiddenFiles(plan, client)));
    return [...ofSurfaces, ...checkSharedCopies(plan), ...runCheck(() => checkExcludes(plan)), ...hidden];
  });
  return [...new Map([...findings, ...ofUser].map((finding) => [finding.message, finding])).values()];
}
