// The hooks' bundles hold this table as data, worked out by the build, so it must stay plain JSON.
import { CLIENTS, DEFAULT_CLIENT } from "./registry.ts";

/** By client id or alias, the variable in which the client tells its hooks the project's folder. */
export const PROJECT_VARIABLES: Record<string, string | null> = Object.fromEntries(
  CLIENTS.flatMap(({ id, aliases = [], hooks }) =>
    [id, ...aliases].map((name) => [name, hooks?.projectVariable ?? null])
  ),
);

export const DEFAULT_PROJECT_VARIABLE = DEFAULT_CLIENT.hooks?.projectVariable ?? null;
