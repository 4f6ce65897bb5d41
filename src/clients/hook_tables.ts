// The hooks' bundles hold these tables as data, worked out by the build, so they must stay plain JSON.
import type { Client } from "./client.ts";
import { CLIENTS, DEFAULT_CLIENT } from "./registry.ts";

/** A table by each client's id and aliases. A client for which `pick` gives undefined has no entry. */
function byName<T>(pick: (client: Client) => T | undefined): Record<string, T> {
  return Object.fromEntries(CLIENTS.flatMap((client) => {
    const value = pick(client);
    return value === undefined ? [] : [client.id, ...client.aliases ?? []].map((name) => [name, value]);
  }));
}

export const IDS_BY_NAME = byName(({ id }) => id);

/** The variable in which a client tells its hooks the project's folder. */
export const PROJECT_VARIABLES = byName(({ hooks }) => hooks?.projectVariable ?? null);

export const DEFAULT_PROJECT_VARIABLE = DEFAULT_CLIENT.hooks?.projectVariable ?? null;

/** By the word after `--hook`, where a project keeps that client's hooks, and where it lists trusted ones. */
export const HOOK_FILES = Object.fromEntries(
  CLIENTS.flatMap(({ places: { observe: place }, userSettings }) => {
    if (place?.kind !== "hooks") return [];
    const { dialect, path, localPath, fromMainCheckout, trust } = place;
    return [[dialect, { path, localPath, fromMainCheckout, trustFile: trust && userSettings }] as const];
  }),
);

/** The field in which a hook can speak to the person alone. */
export const NOTICE_FIELDS = byName(({ hooks }) => hooks?.noticeField);

/** By client id, the other clients that run its hooks, and the variables that show that it runs them itself. */
export const HOOK_GUESTS = Object.fromEntries(
  CLIENTS.flatMap(({ id, markers = [] }) => {
    const guests = CLIENTS.flatMap(({ hooks, places: { observe } }) =>
      hooks?.runsHooksOf === id && observe?.kind === "hooks" ? observe.dialect : []
    );
    return guests.length > 0 ? [[id, { guests, markers }] as const] : [];
  }),
);

/** How a client takes lessons, and the block in which it has some already. */
export const LESSON_DELIVERY = byName(({ hooks, places: { lessons } }) => {
  const block = lessons?.kind === "block" ? lessons.path : undefined;
  return hooks && { key: hooks.contextKey, forkMark: hooks.forkMark, block };
});

/** The instruction files of each client that has hooks. */
export const READINGS = byName(({ hooks, reads }) => hooks && reads);
