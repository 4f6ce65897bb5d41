import { type Installed, listInstalled } from "../../bundle/install/installed.ts";
import { type BundleScope, storeScope } from "../../bundle/places.ts";
import { requireProject, type Scope } from "../../store/roots.ts";
import type { Context } from "../command.ts";
import { columns, dim, yellow } from "../../terminal/output.ts";

function describeChanges({ modified, missing }: Installed): string {
  const parts = [
    modified.length && `${modified.length} edited`,
    missing.length && `${missing.length} missing`,
  ];
  return yellow(parts.filter(Boolean).join(", "));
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
    ...bundles.map((
      it,
    ) => [
      it.bundleId,
      it.scope,
      String(it.files),
      it.appliedAt.slice(0, 10),
      it.version ?? "-",
      describeChanges(it),
    ]),
  ]));
}
