// Scores the inbox of each project in a folder against that folder's labels.
import { existsSync, mkdirSync, readFileSync, rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { ROOT } from "../paths.ts";
import { matchLabels, parseLabels } from "./labels.ts";
import { type Benchmark, type Figure, invoke, KERYX, race } from "./measure.ts";
import { findProjects } from "./projects.ts";

const SHOWN = 25;
const FIRST_SCREEN = 10;

interface Card {
  trigger: string;
  action: string;
  cost: { text: string } | null;
}

/** What a new user sees after importing this history, with their prompts, into a store of its own. */
async function readInbox(name: string, history: string, dir: string): Promise<Card[]> {
  const cwd = join(dir, name);
  mkdirSync(cwd);
  const keryx = (...words: string[]) =>
    invoke({ argv: [KERYX, ...words], cwd, env: { HOME: join(dir, "home") } });
  await keryx("init");
  await keryx("learn", "import", "--from", "claude", history, "--prompts");
  await keryx("learn", "extract");
  return JSON.parse(await keryx("learn", "review", "--json")).candidates.slice(0, SHOWN);
}

/** The time of a first import of this history, without and with its prompts. */
function timeImports(history: string, dir: string): Promise<{ plain: number; prompts: number }> {
  const cwd = join(dir, "timed");
  const where = { cwd, env: { HOME: join(cwd, "home") } };
  const contender = (...flags: string[]) => ({
    async prepare() {
      rmSync(cwd, { recursive: true, force: true });
      mkdirSync(where.env.HOME, { recursive: true });
      await invoke({ ...where, argv: [KERYX, "init"] });
    },
    run: () => invoke({ ...where, argv: [KERYX, "learn", "import", "--from", "claude", history, ...flags] }),
  });
  return race({ plain: contender(), prompts: contender("--prompts") }, 1);
}

const benchmark: Benchmark = async (dir, folder = join(ROOT, "../shared/data/projects")) => {
  if (!existsSync(join(folder, "README.md"))) {
    console.log(`\nSkipped lessons: ${folder} has no README.md with labels. Name a folder that has.`);
    return [];
  }
  const { expected, wrong } = parseLabels(readFileSync(join(folder, "README.md"), "utf8"));
  const totals = { found: 0, expected: 0, wrong: 0, shown: 0, plain: 0, prompts: 0 };
  mkdirSync(join(dir, "home"));
  for (const [name, history] of await findProjects(resolve(folder), dir)) {
    const cards = await readInbox(name, history, dir);
    const lines = cards.map(({ trigger, action }) => `${trigger}: ${action}`);
    const own = (labels: typeof expected) =>
      labels.filter(({ projects }) => projects.some((it) => it === name || it === "all"));
    const [found, suspect] = [matchLabels(own(expected), lines), matchLabels(own(wrong), lines, "whole")];
    console.log(`\n#### ${name}\n`);
    for (const [at, line] of lines.entries()) {
      console.log(
        `${at + 1}. ${line} (${cards[at]!.cost?.text ?? "no cost"})${at + 1 === FIRST_SCREEN ? "\n" : ""}`,
      );
    }
    console.log();
    for (const { text, card } of found) {
      console.log(`- ${card === undefined ? "missed" : `card ${card + 1}`}: ${text}`);
    }
    for (const { text, card } of suspect) {
      if (card !== undefined) console.log(`- WRONG, card ${card + 1}: ${text}`);
    }
    totals.found += found.filter(({ card }) => card !== undefined).length;
    totals.expected += found.length;
    totals.wrong += suspect.filter(({ card }) => card !== undefined).length;
    totals.shown += cards.length;
    const { plain, prompts } = await timeImports(history, dir);
    totals.plain += plain;
    totals.prompts += prompts;
  }
  const unit = "lessons";
  return [
    {
      name: "Expected lessons found",
      value: totals.found,
      against: "expected",
      baseline: totals.expected,
      unit,
      atLeast: 0.5,
    },
    {
      name: "Wrong lessons shown",
      value: totals.wrong,
      against: "shown",
      baseline: totals.shown,
      unit,
      atMost: 0,
    },
    {
      name: "`learn import --prompts`",
      value: totals.prompts,
      against: "`learn import`",
      baseline: totals.plain,
      unit: "ms",
      atMost: 2,
    },
  ] satisfies Figure[];
};

export default benchmark;
