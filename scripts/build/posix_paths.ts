import type * as esbuild from "esbuild";

const ALWAYS = 'function normalizeWindowsPath(input = "") {\n  if (!input) {';
const ONLY_WINDOWS_PATHS = ALWAYS.replace(
  "!input",
  () => String.raw`!input || (Deno.build.os !== "windows" && !/^(?:[A-Za-z]:[\\/]|\\)/.test(input))`,
);

/**
 * pathe takes every backslash for a separator, and has no option against it. Outside Windows a backslash is part of
 * a name, so a project in `a\b` would be written to `a/b`. A Windows path, as in a transcript, is still converted.
 */
export const keepBackslashesInNames: esbuild.Plugin = {
  name: "keep-backslashes-in-names",
  setup(build) {
    build.onLoad({ filter: /pathe.dist.shared.pathe\.[\w-]+\.mjs$/ }, ({ path }) => {
      const source = Deno.readTextFileSync(path);
      if (!source.includes(ALWAYS)) throw new Error(`${path} has changed: update ${import.meta.url}`);
      return { contents: source.replace(ALWAYS, () => ONLY_WINDOWS_PATHS) };
    });
  },
};
