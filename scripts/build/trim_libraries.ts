import type * as esbuild from "esbuild";

/** A module in which every name is an empty class. */
const EMPTY_CLASSES = "module.exports = Object.create(new Proxy({}, { get: () => class {} }));";

/** Fits large libraries to the sandbox, and to a binary in which every included byte slows each start. */
export const trimLibraries: esbuild.Plugin = {
  name: "trim-libraries",
  setup(build) {
    // The model SDKs ask the runtime for their variables, which a worker may not do. keryx passes settings in.
    build.onLoad({ filter: /(@anthropic-ai.sdk|openai).internal.utils.env\.mjs$/ }, () => ({
      contents: "export const readEnv = () => undefined;",
    }));
    // OpenAI's client builds an object for every resource of the API, and keryx calls none of them.
    build.onResolve(
      { filter: /^\.\/resources\// },
      ({ importer }) =>
        /openai.client\.mjs$/.test(importer) ? { path: "resources", namespace: "unused" } : null,
    );
    // The MCP server checks JSON Schema only for elicitation, which keryx does not use. Tool input goes to zod.
    // The client would check tools' results with it, which keryx only reads as text.
    build.onLoad(
      { filter: /modelcontextprotocol.(server|client).dist.cfWorkerProvider-/ },
      () => ({ contents: "export class t {}" }),
    );
    // The MCP client signs OAuth requests with it, and keryx sends only fixed headers.
    build.onResolve({ filter: /^jose$/ }, () => ({ path: "jose", namespace: "unused" }));
    // Making a segmenter takes 10 ms of every start. The library needs it only to split words, which keryx leaves whole.
    build.onLoad({ filter: /fast-wrap-ansi.lib.main\.js$/ }, ({ path }) => ({
      contents: Deno.readTextFileSync(path).replace("new Intl.Segmenter()", "undefined"),
    }));
    // keryx only reads zips, and the library has no entry for that alone.
    build.onLoad({ filter: /zip-core-writer\.js$/ }, () => ({ contents: "export {};" }));
    build.onLoad({ filter: /./, namespace: "unused" }, () => ({ contents: EMPTY_CLASSES }));
  },
};
