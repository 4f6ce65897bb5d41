import type * as esbuild from "esbuild";
import { basename, resolve } from "node:path";
import { ROOT } from "../paths.ts";

/**
 * esbuild has each entry import every chunk that it can reach, and the runtime resolves each import at each start.
 * This drops the imports that bind nothing and that another import leads to anyway: over half of them all.
 */
export function pruneImports({ outputs }: esbuild.Metafile): void {
  const imported = (chunk: string) =>
    (outputs[chunk]?.imports ?? []).filter(({ kind }) => kind === "import-statement").map(({ path }) => path);
  for (const chunk of Object.keys(outputs)) {
    const indirect = new Set(imported(chunk).flatMap(imported));
    for (const other of indirect) for (const next of imported(other)) indirect.add(next);
    const names = new Set([...indirect].map((path) => basename(path)));
    const file = resolve(ROOT, chunk);
    const code = Deno.readTextFileSync(file);
    Deno.writeTextFileSync(
      file,
      code.replace(/import"\.\/(\w+\.js)";/g, (statement, name) => names.has(name) ? "" : statement),
    );
  }
}
