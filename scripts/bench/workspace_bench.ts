// `workspace overview` of 200 resources: against Node's start, and with 100,000 receipts against none.
import fs from "node:fs";
import { dirname, join } from "node:path";
import { sealReceipt } from "../../src/workspace/receipts/chain.ts";
import { sha256 } from "../../src/store/digest.ts";
import { ROOT } from "../paths.ts";
import { type Benchmark, invoke, KERYX, NODE_START, race } from "./measure.ts";
import type { Receipt } from "../../src/workspace/schemas.ts";

const RESOURCES = 200;
const WIKI_PAGES = 20;
const RECEIPTS = 100_000;

/** A component, a task list, wiki pages, and as evidence keryx's own source files. */
async function project(dir: string) {
  const keryx = (...args: string[]) =>
    invoke({ argv: [KERYX, "workspace", ...args], cwd: dir, env: { HOME: dir } });
  const file = (kind: string, path: string, text: string) => {
    fs.mkdirSync(dirname(join(dir, path)), { recursive: true });
    fs.writeFileSync(join(dir, path), text);
    return { kind, uri: `./${path}`, digest: sha256(text) };
  };
  const page = (n: number) =>
    `# Retry rule ${n}\n\nStatus: accepted\n\n## Summary\n\n${"Cap each delay. ".repeat(40)}\n`;
  const sources = fs.readdirSync(join(ROOT, "src"), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".ts")).sort().slice(0, RESOURCES - WIKI_PAGES - 2);
  const resources = [
    file(
      "flow",
      "TODO.md",
      Array.from({ length: 30 }, (_, n) => `- [${n < 10 ? "x" : " "}] Task ${n}\n`).join(""),
    ),
    ...Array.from({ length: WIKI_PAGES }, (_, n) => file("wiki", `.metaproject/wiki/rule-${n}.md`, page(n))),
    ...sources.map((path) =>
      file("evidence", `src/${path}`, fs.readFileSync(join(ROOT, "src", path), "utf8"))
    ),
  ];
  const manifest = JSON.parse(await keryx("create", "--title", "Payments retry", "--component", "./src"));
  manifest.resources.push(...resources);
  fs.writeFileSync(
    join(dir, ".metaproject/workspaces", manifest.id, "workspace.json"),
    JSON.stringify(manifest),
  );
  return {
    operations: join(dir, ".metaproject/context-operations"),
    run: () => keryx("overview", manifest.id),
    show: () => keryx("show", manifest.id),
  };
}

/** Continues the chain from the ledger's one real receipt. */
function fill(ledger: string): void {
  let last: Receipt = JSON.parse(fs.readFileSync(ledger, "utf8"));
  const lines = Array.from({ length: RECEIPTS - 1 }, () => {
    const { integrity, ...body } = last;
    last = sealReceipt(
      { ...body, contextAssembly: { ...body.contextAssembly, omittedOptional: [] } },
      integrity.recordHash,
    );
    return `${JSON.stringify(last)}\n`;
  });
  fs.appendFileSync(ledger, lines.join(""));
}

const benchmark: Benchmark = async (dir) => {
  const [empty, full] = [await project(join(dir, "empty")), await project(join(dir, "full"))];
  await full.run();
  fill(join(full.operations, "access-receipts.jsonl"));
  // The warm-up round checks the whole chain, since the ledger grew behind its checkpoint's back.
  const times = await race({
    node: NODE_START,
    show: { run: empty.show },
    empty: { run: empty.run, prepare: () => fs.rmSync(empty.operations, { recursive: true, force: true }) },
    full: { run: full.run },
  }, 21);
  const unit = "ms";
  return [
    // What any command costs before it reads a resource.
    { name: "show", value: times.show, against: "N", baseline: times.node, unit },
    {
      name: "overview, 200 resources",
      value: times.empty,
      against: "N",
      baseline: times.node,
      unit,
    },
    {
      name: "overview, 100,000 receipts",
      value: times.full,
      against: "no receipts",
      baseline: times.empty,
      unit,
      atMost: 1.2,
    },
  ];
};

export default benchmark;
