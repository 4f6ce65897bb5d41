// The hooks' bundles hold these tables as data, worked out by the build, so they must stay plain JSON.
import { CLIENTS, DEFAULT_CLIENT } from "./registry.ts";

export const IDS_BY_NAME: Record<string, string> = Object.fromEntries(
  CLIENTS.flatMap(({ id, aliases = [] }) => [id, ...aliases].map((name) => [name, id])),
);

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

/** By client id, the other clients that run its hooks, and the variables that show that it runs them itself. */
export const HOOK_GUESTS = Object.fromEntries(
  CLIENTS.flatMap(({ id, markers = [] }) => {
    const guests = CLIENTS.flatMap(({ hooks, places: { observe } }) =>
      hooks?.runsHooksOf === id && observe?.kind === "hooks" ? observe.dialect : []
    );
    return guests.length > 0 ? [[id, { guests, markers }] as const] : [];
  }),
);

/** By client id or alias, how it takes lessons, and the block in which it has some already. */
export const LESSON_DELIVERY = Object.fromEntries(
  CLIENTS.flatMap(({ id, aliases = [], hooks, places: { lessons } }) => {
    const delivery = {
      key: hooks?.contextKey,
      forkMark: hooks?.forkMark,
      block: lessons?.kind === "block" ? lessons.path : undefined,
    };
    return hooks ? [id, ...aliases].map((name) => [name, delivery] as const) : [];
  }),
);

/** By id or alias, the instruction files of each client that has hooks. */
export const READINGS = Object.fromEntries(
  CLIENTS.flatMap(({ id, aliases = [], hooks, reads }) =>
    hooks && reads ? [id, ...aliases].map((name) => [name, reads] as const) : []
  ),
);
