import { join } from "node:path";
import { CLIENTS } from "../../../src/clients/registry.ts";

const LIMIT = /\btimeout(?:Sec)?"?: 5(?:000)?\b/g;

/**
 * A client kills a hook after the 5 seconds that keryx installs, which would make every session a timed test.
 * Gives the installed hooks ten times as long, and returns a function that puts the files back.
 */
export function extendHookLimits(scratch) {
  const files = CLIENTS.flatMap(({ places }) => Object.values(places))
    .filter(({ kind }) => kind === "hooks" || kind === "plugin")
    .flatMap(({ path, localPath, userPath }) => [path, localPath, userPath]);
  const changes = [...new Set(files)].filter(Boolean)
    .map((file) => file.startsWith("~/") ? join(scratch.home, file.slice(2)) : file)
    .filter((file) => scratch.exists(file))
    .map((file) => ({ file, before: scratch.read(file) }))
    .map(({ file, before }) => ({ file, before, after: before.replace(LIMIT, (limit) => `${limit}0`) }));
  for (const { file, after } of changes) scratch.write(file, after);
  return () => {
    for (const { file, before, after } of changes) {
      if (scratch.exists(file) && scratch.read(file) === after) scratch.write(file, before);
    }
  };
}
