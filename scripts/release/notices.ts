import type { Metafile } from "esbuild";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { compareText } from "../../src/text/strings.ts";
import { ROOT } from "../paths.ts";

const RUNTIME =
  `The binary also contains the Deno runtime (MIT licence, copyright the Deno authors), which includes V8
(BSD 3-Clause licence) and Rust crates under their own licences. Their texts are in Deno's source:
https://github.com/denoland/deno`;

/** The licence of every package that has code in the bundles. */
export function notices({ outputs }: Metafile): string {
  const folders = new Set(
    Object.values(outputs).flatMap(({ inputs }) => Object.entries(inputs))
      .flatMap(([path, { bytesInOutput }]) =>
        bytesInOutput ? /^.*node_modules\/(@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? [] : []
      ),
  );
  const sections = [...folders].map((folder) => {
    const dir = join(ROOT, folder);
    const { name, version, license } = JSON.parse(Deno.readTextFileSync(join(dir, "package.json")));
    const texts = readdirSync(dir).filter((file) => /^(licen[cs]e|notice)/i.test(file)).sort()
      .map((file) => Deno.readTextFileSync(join(dir, file)).replaceAll("\r\n", "\n").trim());
    return [`${name} ${version} (${license})`, ...texts].join("\n\n");
  });
  const intro = `keryx contains the packages below, each under its own licence.\n\n${RUNTIME}`;
  return `${[intro, ...new Set(sections.sort(compareText))].join(`\n\n${"-".repeat(80)}\n`)}\n`;
}
