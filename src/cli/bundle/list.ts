import { type Installed, listInstalled } from "../../bundle/install/installed.ts";
import { type BundleScope, storeScope } from "../../bundle/places.ts";
import { requireProject, type Scope } from "../../store/roots.ts";
import { columns, dim, yellow } from "../../terminal/output.ts";
import type { Context } from "../command.ts";

function toRow({ bundleId, scope, files, appliedAt, version = "-", modified, missing }: Installed): string[] {
  const changes = [
    modified.length && `${modified.length} edited`,
    missing.length && `${missing.length} missing`,
  ].filter(Boolean);
  return [bundleId, scope, String(files), appliedAt.slice(0, 10), version, yellow(changes.join(", "))];
}

export async function list(
  input: { scope: BundleScope | undefined; json: boolean },
  context: Context,
): Promise<void> {
  const { out, roots } = context;
  const scopes: Scope[] = input.scope ? [storeScope(input.scope)] : ["project", "user"];
  if (input.scope && input.scope !== "user") requireProject(roots);
  const bundles = (await Promise.all(scopes.map((scope) => listInstalled(context, scope)))).flat();
  if (input.json) return out.json({ ok: true, bundles });
  if (bundles.length === 0) return out.line("No bundle is installed. Add one with `keryx bundle import`.");
  out.line(columns([
    ["BUNDLE", "SCOPE", "FILES", "IMPORTED", "VERSION", "SINCE THEN"].map(dim),
    ...bundles.map(toRow),
  ]));
}
