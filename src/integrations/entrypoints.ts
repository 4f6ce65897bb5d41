import * as z from "zod";
import { type Client, INSTALL_SCOPES, type InstallScope } from "../clients/client.ts";
import { CLIENTS } from "../clients/registry.ts";
import { readConfig } from "../store/config.ts";
import type { Host } from "../store/host.ts";
import { manifestPath } from "../store/layout.ts";

const scope = z.string().trim().toLowerCase().pipe(z.enum(INSTALL_SCOPES));
const entrypoint = z.union([scope, z.looseObject({ scope: scope.optional() })], {
  error: 'expected {"scope": "local"} or {"scope": "shared"}',
}).optional();

/** The clients that have an instruction file for each scope. */
const CHOOSERS = CLIENTS.filter(({ places }) => places["rules-export"]?.localPath).map(({ id }) => id);

export const manifestSchema = z.looseObject({
  schemaVersion: z.number().optional(),
  agentEntrypoints: z.looseObject(Object.fromEntries(CHOOSERS.map((id) => [id, entrypoint]))).optional(),
});

/** The scope that the team has chosen for a client's instruction file, if any. */
export function entrypointScope({ system, roots }: Host, { id }: Client): InstallScope | undefined {
  if (!CHOOSERS.includes(id)) return undefined;
  const entry = readConfig(system, manifestPath(roots), { schema: manifestSchema })?.agentEntrypoints?.[id];
  return typeof entry === "string" ? entry : entry?.scope;
}
