import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { generatedDocs } from "../scripts/docs.ts";
import { DIST, ROOT } from "../scripts/paths.ts";
import { route } from "../src/cli/route.ts";
import { exampleWords } from "./support/examples.js";
import { scratchTest } from "./support/scratch.js";

const PAGES = [
  "README.md",
  "CONTRIBUTING.md",
  ...fs.readdirSync(join(ROOT, "docs"), { recursive: true }).map((file) => `docs/${file}`),
]
  .filter((file) => file.endsWith(".md"));
const textOf = (page) => fs.readFileSync(join(ROOT, page), "utf8");
const blocks = (page, language) =>
  [...textOf(page).matchAll(/^( *)```(\w*)\n([^]*?)^\1```/gm)].filter((block) => block[2] === language).map((
    block,
  ) => block[3]);

// A page's `sh` blocks are one session in a new project. `console` blocks need a terminal, a key or a network.
for (const page of PAGES.filter((page) => blocks(page, "sh").length > 0)) {
  scratchTest(`the commands of ${page} run`, async (s) => {
    s.git("init -q");
    const env = { PATH: `${DIST}:${s.env.PATH}` };
    const { code, stdout, stderr } = await s.start(["bash", "-exc", blocks(page, "sh").join("")], { env })
      .done;
    assert.equal(code, 0, stdout + stderr);
  }, { needs: blocks(page, "sh").join("").includes("ssh-keygen") ? ["ssh-keygen"] : [] });
}

Deno.test("the commands that cannot run unattended at least parse", async () => {
  const lines = PAGES.flatMap((page) => blocks(page, "console")).join("").replaceAll("\\\n", "").split("\n")
    .filter((line) => /(^|[|=]\S* |^\$ )keryx (?!permissions)[a-z]/.test(line));
  assert.ok(lines.length > 100);
  for (const line of lines) {
    await assert.doesNotReject(route(exampleWords(line.replace(/<[\w -]+>/g, "1")), true), line);
  }
});

Deno.test("every link in the docs leads to a file and a heading", () => {
  const anchors = (page) =>
    [...textOf(page).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
      title.toLowerCase().replace(/[^\w -]/g, "").replaceAll(" ", "-")
    );
  const broken = PAGES.flatMap((page) =>
    [...textOf(page).matchAll(/\]\((?!https?:)([^)#\s]*)(?:#([^)]*))?\)/g)].filter(([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return !fs.existsSync(join(ROOT, target)) || (anchor && !anchors(target).includes(anchor));
    }).map(([link]) => `${page}: ${link}`)
  );
  assert.deepEqual(broken, []);
});

Deno.test({
  name: "the generated files are what `deno task docs` writes",
  sanitizeOps: false,
  sanitizeResources: false,
  async fn() {
    const drifted = Object.entries(await generatedDocs()).filter(([path, text]) => textOf(path) !== text);
    assert.deepEqual(drifted.map(([path]) => path), []);
  },
});
