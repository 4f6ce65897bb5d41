// The hooks' bundles hold these tables as data, worked out by the build, so they must stay plain JSON.
import { CLIENTS, DEFAULT_CLIENT } from "./registry.ts";

/** By client id or alias, the variable in which the client tells its hooks the project's folder. */
export const PROJECT_VARIABLES: Record<string, string | null> = Object.fromEntries(
  CLIENTS.flatMap(({ id, aliases = [], hooks }) =>
    [id, ...aliases].map((name) => [name, hooks?.projectVariable ?? null])
  ),
);

export const DEFAULT_PROJECT_VARIABLE = DEFAULT_CLIENT.hooks?.projectVariable ?? null;

/** By the word after `--hook`, where a project keeps that client's hooks, and where it lists trusted ones. */
export const HOOK_FILES = Object.fromEntries(
  CLIENTS.flatMap(({ places: { observe: place }, userSettings }) => {
    if (place?.kind !== "hooks") return [];
    const { dialect, path, localPath, fromMainCheckout, trust } = place;
    return [[dialect, { path, localPath, fromMainCheckout, trustFile: trust && userSettings }] as const];
  }),
);

/** By client id or alias, the field in which a hook can speak to the person alone. Other clients have no entry. */
export const NOTICE_FIELDS: Record<string, string> = Object.fromEntries(
  CLIENTS.flatMap(({ id, aliases = [], hooks }) =>
    hooks?.noticeField ? [id, ...aliases].map((name) => [name, hooks.noticeField!]) : []
  ),
);
