import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join, relative } from "node:path";
import { bundle } from "../scripts/build/bundle.ts";
import { ROOT } from "../scripts/paths.ts";
import { schemaFiles } from "../scripts/schemas.ts";
import { allCommands, GROUPS } from "../src/cli/groups.ts";
import { route } from "../src/cli/route.ts";
import { exampleWords } from "./support/examples.js";
import { scratchTest } from "./support/scratch.js";

const LAYERS = [
  ["refusal.ts", "version.ts"],
  ["text"],
  ["store"],
  ["clients"],
  ["security"],
  ["knowledge"],
  ["learn", "bundle", "integrations", "workspace", "agent", "probe"],
  ["terminal"],
  ["app"],
  ["main.ts", "cli", "hooks", "mcp", "sandbox"],
];
const FEATURES = LAYERS.findIndex((layer) => layer.includes("learn"));
const layerOf = (folder) => LAYERS.findIndex((layer) => layer.includes(folder));

Deno.test("imports point down, and no feature imports another", () => {
  const src = join(ROOT, "src");
  const wrong = fs.readdirSync(src, { recursive: true }).filter((file) => file.endsWith(".ts")).flatMap(
    (file) => {
      const from = file.split("/")[0];
      assert.ok(layerOf(from) >= 0, `${from} is in no layer`);
      return [...fs.readFileSync(join(src, file), "utf8").matchAll(/(?:from |import\()"(\.[^"]+\.ts)"/g)]
        .map(([, path]) => relative(src, join(src, dirname(file), path)).split("/")[0])
        .filter((to) =>
          to !== from &&
          (layerOf(to) > layerOf(from) || (layerOf(to) === FEATURES && layerOf(from) === FEATURES))
        )
        .map((to) => `${file} imports ${to}`);
    },
  );
  assert.deepEqual(wrong, []);
});

scratchTest("a hook loads no built-in module and no heavy library", async (s) => {
  const { outputs } = await bundle(join(s.dir, "bundles"));
  for (const entry of ["src/main.ts", "src/hooks/observe.ts", "src/hooks/context.ts"]) {
    const files = new Set([Object.keys(outputs).find((file) => outputs[file].entryPoint === entry)]);
    for (const file of files) {
      assert.ok(outputs[file], `${entry} loads ${file}`);
      for (const { kind, path } of outputs[file].imports) if (kind === "import-statement") files.add(path);
    }
    const inputs = [...files].flatMap((file) => Object.keys(outputs[file].inputs));
    const heavy = /node_modules\/(zod|yaml|openai|@anthropic-ai|string-width|wrap-ansi)\//;
    assert.deepEqual(inputs.filter((path) => heavy.test(path)), [], entry);
  }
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
      ...["git", "paths", "peek", "roots"],
    ].map((name) => `store/${name}.ts`).sort(),
  );
});
