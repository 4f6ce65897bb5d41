import { detectClients, installedSurfaces } from "../../integrations/installed.ts";
import {
  isNamed,
  placeConfidence,
  selectClientSurfaces,
  selectedClients,
  type SelectionFlags,
  toSelection,
} from "../../integrations/selection.ts";
import { bold, columns, dim, green, red } from "../../terminal/output.ts";
import type { Context } from "../command.ts";

/** The selected clients, as `--json` shows them. */
function describeClients(flags: SelectionFlags, context: Context) {
  const installed = installedSurfaces(context, toSelection(flags));
  const detected = detectClients(context);
  return selectedClients(flags.runtime).map((client) => {
    const { id, name } = client;
    const slots = selectClientSurfaces({ runtimes: [id], surfaces: flags.surface });
    const surfaces = slots.map(({ surface, place }) => ({
      surface,
      variant: place.variant,
      path: place.localPath ?? place.path,
      confidence: placeConfidence(place),
      unconfirmed: place.unconfirmed,
      installed: installed
        .filter((it) => it.runtime === id && it.surface === surface && it.variant === place.variant)
        .map(({ scope, path, state }) => ({ scope, path, state })),
    }));
    return { id, name, detected: detected.includes(client), surfaces };
  });
}

function renderClient(
  { id, name, detected, surfaces }: ReturnType<typeof describeClients>[number],
  showsUnconfirmed: boolean,
): string {
  const rows = surfaces.flatMap(({ surface, path, installed }) => {
    const label = surface.padEnd(12);
    if (installed.length === 0) return [[label, dim("-".padEnd(6)), dim(path)]];
    return installed.map(({ scope, path, state }) => {
      const status = state === "installed" ? green(scope.padEnd(6)) : red(state);
      return [label, status, path];
    });
  });
  const unconfirmed = surfaces.flatMap(({ unconfirmed }) => unconfirmed ? `  - ${unconfirmed}` : []);
  const confidence = unconfirmed.length === 0
    ? "verified"
    : unconfirmed.length < surfaces.length
    ? "partly verified"
    : "experimental";
  const traits = [id, confidence, ...detected ? ["on this machine"] : []];
  const lines = [`${bold(name)} ${dim(`(${traits.join(", ")})`)}`, columns(rows, "  ")];
  if (showsUnconfirmed && unconfirmed.length > 0) lines.push("  Unconfirmed:", ...unconfirmed);
  return lines.join("\n");
}

export function list(input: SelectionFlags & { json: boolean }, context: Context): void {
  const { out } = context;
  const runtimes = describeClients(input, context);
  if (input.json) return out.json({ ok: true, runtimes });
  const named = isNamed(input.runtime);
  const shown = runtimes.filter(({ surfaces }) => surfaces.length > 0);
  out.line(shown.map((client) => renderClient(client, named)).join("\n\n"));
  if (!named) out.note("\nSee what is unconfirmed with `keryx integrations list --runtime <id>`.");
}
