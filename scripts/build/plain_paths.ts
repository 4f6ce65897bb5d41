import type * as esbuild from "esbuild";

const CONVERT = 'function normalizeWindowsPath(input = "") {\n';
const RESOLVE_DOTS = "function normalizeString(path, allowAboveRoot) {\n";

/** By the first line of one of pathe's functions, a line to put after it. */
const EARLY_RETURNS = {
  // pathe takes every backslash for a separator, and has no option against it. Outside Windows a backslash is part
  // of a name, so a project in `a\b` would be written to `a/b`. A Windows path, as in a transcript, is still converted.
  [CONVERT]: String
    .raw`if (Deno.build.os !== "windows" && !/^(?:[A-Za-z]:[\\/]|\\)/.test(input)) return input;`,
  // It also rebuilds each path a character at a time, which a hook feels, though few have anything to resolve.
  [RESOLVE_DOTS]: `if (!path.includes("//") && !path.includes("./") && !path.endsWith(".")) {
    return path.slice(path.startsWith("/") ? 1 : 0, path.endsWith("/") ? -1 : undefined);
  }`,
};

/** Makes pathe leave alone the paths that need no change. */
export const keepPlainPaths: esbuild.Plugin = {
  name: "keep-plain-paths",
  setup(build) {
    build.onLoad({ filter: /pathe.dist.shared.pathe\.[\w-]+\.mjs$/ }, ({ path }) => {
      let contents = Deno.readTextFileSync(path);
      for (const [head, line] of Object.entries(EARLY_RETURNS)) {
        if (!contents.includes(head)) throw new Error(`${path} has changed: update ${import.meta.url}`);
        contents = contents.replace(head, () => head + line);
      }
      return { contents };
    });
  },
};
