// Renders the same 40 rules for seven harnesses, from nothing, with keryx and with two peers.
// The peers write each rule's body where keryx writes an index, so this compares the commands, not equal output.
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { npmTool } from "../tools.ts";
import { type Contender, type Figure, invoke, KERYX, race } from "./measure.ts";

const RULES = 40;

/** About 3.6 KB, the mean size of the rules in public collections that keryx is tested on. */
function rule(n: number, fields: string): string {
  const advice = Array.from(
    { length: 50 },
    (_, at) => `- Point ${at} of topic ${n}: keep each change small, and say why it is made.`,
  );
  return `---\n${fields}description: Conventions of topic-${n}.\n---\n\n# Topic ${n}\n\n${
    advice.join("\n")
  }\n`;
}

/** A project of its own, in which only the sources survive from round to round. */
async function contender(
  project: string,
  rules: string,
  argv: string[],
  fields = (_n: number) => "",
): Promise<Contender> {
  mkdirSync(join(project, rules), { recursive: true });
  for (let n = 0; n < RULES; n++) writeFileSync(join(project, rules, `topic-${n}.md`), rule(n, fields(n)));
  await invoke({ argv: ["git", "init", "-q"], cwd: project });
  const outputs = () =>
    readdirSync(project).filter((name) => name !== ".git" && name !== rules.split("/")[0]);
  const run = () => invoke({ argv, cwd: project, env: { HOME: join(project, "..") } });

  await run();
  const rendered = readdirSync(project, { recursive: true, encoding: "utf8" })
    .filter((path) => outputs().includes(path.split("/")[0]!) && statSync(join(project, path)).isFile())
    .filter((path) => /topic.39/.test(readFileSync(join(project, path), "utf8")));
  if (rendered.length === 0) throw new Error(`${argv[0]} rendered no rule`);
  return {
    run,
    prepare() {
      for (const name of [...outputs(), ".metaproject/data", ".git/info/exclude"]) {
        rmSync(join(project, name), { recursive: true, force: true });
      }
    },
  };
}

export default async function rules(dir: string): Promise<Figure[]> {
  const ruler = await npmTool("@intellectronica/ruler@0.3.44", "ruler");
  const rulesync = await npmTool("rulesync@17.0.0", "rulesync");
  // rulesync has no target for Gemini CLI or Windsurf; Antigravity CLI and Devin stand in for them.
  const targets = "claudecode,codexcli,antigravity-cli,copilot,cursor,kiro,devin";
  const agents = "claude,codex,gemini-cli,copilot,cursor,kiro,windsurf";
  const times = await race({
    keryx: await contender(join(dir, "keryx"), ".metaproject/rules", [
      KERYX,
      ..."integrations install --runtime all --surface rules-export".split(" "),
    ]),
    ruler: await contender(join(dir, "ruler"), ".ruler", [
      ruler,
      "apply",
      "--agents",
      agents,
      "--no-mcp",
      "--no-skills",
      "--no-backup",
    ]),
    rulesync: await contender(join(dir, "rulesync"), ".rulesync/rules", [
      rulesync,
      "generate",
      "--features",
      "rules",
      "--targets",
      targets,
    ], (n) => `root: ${n === 0}\n`),
  }, 9);
  return (["rulesync", "ruler"] as const).map((peer) => ({
    name: `Render ${RULES} rules for 7 clients`,
    value: times.keryx,
    against: peer,
    baseline: times[peer],
    unit: "ms",
    atMost: 1 / 3,
  }));
}
