import {
  isNamed,
  placeConfidence,
  selectClientSurfaces,
  selectedClients,
} from "../../integrations/selection.ts";
import { detectClients, installedSurfaces } from "../../integrations/installed.ts";
import type { Context } from "../command.ts";
import { bold, columns, dim, green, red } from "../../terminal/output.ts";

export function list(input: { runtime: string[]; surface: string[]; json: boolean }, context: Context): void {
  const { out } = context;
  const installed = installedSurfaces(context, { runtimes: input.runtime, surfaces: input.surface });
  const detected = detectClients(context);
  const runtimes = selectedClients(input.runtime).map((client) => ({
    id: client.id,
    name: client.name,
    detected: detected.includes(client),
    surfaces: selectClientSurfaces({ runtimes: [client.id], surfaces: input.surface }).map((
      { surface, place },
    ) => ({
      surface,
      variant: place.variant,
      path: place.localPath ?? place.path,
      confidence: placeConfidence(place),
      unconfirmed: place.unconfirmed,
      installed: installed.filter((entry) =>
        entry.runtime === client.id && entry.surface === surface && entry.variant === place.variant
      )
        .map(({ scope, path, state }) => ({ scope, path, state })),
    })),
  }));
  if (input.json) return out.json({ ok: true, runtimes });

  const blocks = runtimes.filter(({ surfaces }) => surfaces.length > 0).map(
    ({ id, name, detected, surfaces }) => {
      const rows = surfaces.flatMap(({ surface, path, installed }) =>
        installed.length === 0 ? [[surface.padEnd(12), dim("-".padEnd(6)), dim(path)]] : installed.map((
          { scope, path, state },
        ) => [surface.padEnd(12), state === "installed" ? green(scope.padEnd(6)) : red(state), path])
      );
      const doubts = surfaces.filter(({ unconfirmed }) => unconfirmed);
      const traits = [
        id,
        doubts.length === 0
          ? "verified"
          : doubts.length < surfaces.length
          ? "partly verified"
          : "experimental",
        ...detected ? ["on this machine"] : [],
      ];
      const unconfirmed = isNamed(input.runtime) && doubts.length > 0
        ? ["  Unconfirmed:", ...doubts.map(({ unconfirmed }) => `  - ${unconfirmed}`)]
        : [];
      return [`${bold(name)} ${dim(`(${traits.join(", ")})`)}`, columns(rows, "  "), ...unconfirmed].join(
        "\n",
      );
    },
  );
  out.line(blocks.join("\n\n"));
  if (!isNamed(input.runtime)) {
    out.note("\nSee what is unconfirmed with `keryx integrations list --runtime <id>`.");
  }
}
