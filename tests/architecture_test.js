import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { bundle } from "../scripts/build/bundle.ts";
import { ROOT } from "../scripts/paths.ts";
import { schemaFiles } from "../scripts/schemas.ts";
import { allCommands, GROUPS } from "../src/cli/groups.ts";
import { route } from "../src/cli/route.ts";
import { exampleWords } from "./support/examples.js";
import { findCircles, readImports } from "./support/imports.js";
import { scratchTest } from "./support/scratch.js";

/** From the top down, as in docs/architecture.md. Folders on one line do not import each other. */
const LAYERS = [
  ["main.ts"],
  ["cli"],
  ["hooks"],
  ["mcp"],
  ["app"],
  ["terminal"],
  ["sandbox"],
  ["learn", "bundle", "integrations", "workspace", "agent", "probe"],
  ["knowledge"],
  ["security"],
  ["clients"],
  ["store"],
  ["text"],
  ["refusal.ts", "version.ts"],
];
const IMPORTS = readImports(join(ROOT, "src"));

Deno.test("imports point down the layers, and no feature imports another", () => {
  const top = (file) => file.split("/")[0];
  const depth = (file) => LAYERS.findIndex((layer) => layer.includes(top(file)));
  assert.deepEqual(IMPORTS.flat().filter((file) => depth(file) < 0), [], "every folder is in a layer");
  assert.deepEqual(IMPORTS.filter(([from, to]) => top(from) !== top(to) && depth(to) <= depth(from)), []);
});

Deno.test("no files and no folders import each other in a circle", () => {
  assert.deepEqual(findCircles(IMPORTS), []);
});

Deno.test("a circle is found among files, among folders, and between a file and a folder", () => {
  const circles = (text) => findCircles(text.split(" ").map((pair) => pair.split(">"))).length;
  assert.equal(circles("f/a>f/b f/b>f/c f/c>f/a"), 1);
  assert.equal(circles("f/x/a>f/y/a f/y/b>f/x/b"), 1);
  assert.equal(circles("f/a>f/x/a f/x/b>f/a"), 1);
  assert.equal(circles("f/a>f/x/a f/x/a>f/b f/a>f/b"), 0);
});

scratchTest("a hook is one file, with no built-in module and no heavy library", async (s) => {
  const { outputs } = await bundle(join(s.dir, "bundles"));
  for (const entry of ["src/hooks/observe.ts", "src/hooks/context.ts", "src/hooks/guard.ts"]) {
    const files = new Set([Object.keys(outputs).find((file) => outputs[file].entryPoint === entry)]);
    for (const file of files) {
      assert.ok(outputs[file], `${entry} loads ${file}`);
      for (const { kind, path } of outputs[file].imports) if (kind === "import-statement") files.add(path);
    }
    assert.equal(files.size, 1, `${entry} is one file`);
    const inputs = [...files].flatMap((file) => Object.keys(outputs[file].inputs));
    const heavy = /node_modules\/(zod|yaml|openai|@anthropic-ai)\//;
    assert.deepEqual(inputs.filter((path) => heavy.test(path)), [], entry);
    // On Deno 2, the first use of either loads Node's modules.
    assert.doesNotMatch(Deno.readTextFileSync(join(ROOT, [...files][0])), /\b(setTimeout|Buffer)\b/, entry);
  }
  const built = (source) => Object.values(outputs).find(({ entryPoint }) => entryPoint === source);
  assert.deepEqual(built("src/main.ts").imports, []);
  assert.ok(!built("src/hooks/context.ts").inputs["src/clients/registry.ts"]);
});

Deno.test("every group has commands, and every example is a valid use of its command", async () => {
  const commands = await allCommands();
  assert.deepEqual(new Set(commands.map(({ name }) => name.split(" ")[0])), new Set(GROUPS.keys()));
  for (const { name, examples } of commands) {
    for (const example of examples) {
      const words = exampleWords(example);
      assert.equal((await route(words.length ? words : ["status"])).command?.name, name, example);
    }
  }
});

Deno.test("schemas/ is what `deno task schemas` writes", async () => {
  const dir = join(ROOT, "schemas");
  const onDisk = fs.readdirSync(dir).map((name) => [name, fs.readFileSync(join(dir, name), "utf8")]);
  assert.deepEqual(new Map(onDisk), await schemaFiles());
});

Deno.test("only store/ calls the runtime's file functions", () => {
  const src = join(ROOT, "src");
  const FILE_CALL =
    /\bDeno\.(l?stat|read(Text)?File|readDir|readLink|realPath|open|create|write(Text)?File|mkdir|makeTemp\w+|remove|rename|copyFile|(sym)?link|ch(mod|own)|truncate|utime|watchFs)(Sync)?\b|"node:fs/;
  const callers = fs.readdirSync(src, { recursive: true })
    .filter((file) => file.endsWith(".ts") && FILE_CALL.test(fs.readFileSync(join(src, file), "utf8")));
  assert.deepEqual(
    callers.sort(),
    [
      // `System` and its parts.
      ...["entry", "mounts", "system"],
      // The launcher and the hooks find the roots and the grant before there is a `System`.
      ...["git", "home", "paths", "peek", "roots"],
    ].map((name) => `store/${name}.ts`).sort(),
  );
});
