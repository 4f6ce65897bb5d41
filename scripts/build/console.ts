import * as esbuild from "esbuild";
import { ROOT } from "../paths.ts";

/**
 * Bundles the investigator's console for the browser. The plugin hands the service that bundle where it
 * imports `console/app.ts?bundled` as text, and the metafile says which packages are in it.
 */
export async function bundleConsole(): Promise<{ plugin: esbuild.Plugin; metafile: esbuild.Metafile }> {
  const { outputFiles, metafile } = await esbuild.build({
    absWorkingDir: ROOT,
    entryPoints: ["src/probe/console/app.ts"],
    bundle: true,
    write: false,
    metafile: true,
    format: "esm",
    target: "es2022",
    minify: true,
    legalComments: "none",
  });
  const plugin: esbuild.Plugin = {
    name: "console",
    setup(build) {
      build.onLoad(
        { filter: /probe[\\/]console[\\/]app\.ts$/ },
        () => ({ contents: outputFiles[0]!.text, loader: "text" }),
      );
    },
  };
  return { plugin, metafile };
}
