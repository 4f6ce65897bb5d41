// Keeps per-developer files out of `git add -A`, through git's own per-clone list.
import { dirname, isAbsolute, join, relative } from "pathe";
import { checkoutSuffix } from "../store/layout.ts";
import { hashMarkers, readRegion, removeRegion, setRegion } from "../text/regions.ts";
import type { Ledger } from "./ledger.ts";
import type { InstallPlan } from "./plan.ts";
import { isFolder } from "./selection.ts";

/** The ledger's names for what must not be committed. */
export function privateNames({ installs, copies }: Ledger): string[] {
  const local = installs.filter(({ scope }) => scope === "local");
  const folders = new Set(local.map(({ path }) => path));
  const files = local.filter((it) => !isFolder(it)).map(({ path }) => path);
  const units = Object.values(copies).filter(({ unit, personal }) => personal || folders.has(dirname(unit)));
  return [...new Set([...files, ...units.map(({ unit }) => unit)])]
    .filter((name) => !name.startsWith("~/") && !isAbsolute(name));
}

export function excludePath(plan: InstallPlan): string | undefined {
  const { git } = plan.host.roots;
  return git && join(git.commonDir, "info/exclude");
}

/** Drops only the lines of `former` names, so that a lost ledger exposes nothing. */
export function updateExcludes(plan: InstallPlan, former: readonly string[]): void {
  const { roots } = plan.host;
  const path = excludePath(plan);
  if (!path || !roots.git) return;
  const top = roots.git.root;
  const pattern = (name: string) =>
    `/${relative(top, join(roots.project, name)).replace(/[\\*?[\]]| $/g, "\\$&").replace(/[\r\n]/g, "?")}`;
  const markers = hashMarkers(`integrations${checkoutSuffix(roots)}`);
  const dropped = new Set(former.map(pattern));
  plan.edit(path, (text) => {
    const present = readRegion(text, markers, path)?.split("\n") ?? [];
    const lines = new Set([
      ...present.filter((line) => line && !dropped.has(line)),
      ...privateNames(plan.ledger).map(pattern),
    ]);
    return lines.size
      ? setRegion(text, markers, [...lines].sort().join("\n"), path)
      : removeRegion(text, markers, path);
  });
}
