// Runs the whole learning loop through the real binary, in a scratch project that is deleted afterwards.
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { buildOrUseScript } from "./build.ts";
import { AgentSession } from "./demo/agent.ts";
import { type Result, Stage } from "./demo/stage.ts";
import { DIST, ROOT } from "./paths.ts";

const KERYX = join(DIST, "keryx");

const PROJECT = {
  "prices.json": '{ "tea": 3 }\n',
  "prices_test.js": `Deno.test("tea has a price", () => {
  if (!JSON.parse(Deno.readTextFileSync("prices.json")).tea) throw new Error("no price");
});
`,
};

const PROMPTS = [
  "Add a price for coffee, and update the changelog",
  "Round prices to whole cents and update the changelog",
  "Fix the price of tea, then update the changelog",
];

function isStale(): boolean {
  const changed = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const sources = readdirSync(join(ROOT, "src"), { recursive: true, encoding: "utf8" });
  const built = changed(KERYX);
  return sources.some((file) => changed(join(ROOT, "src", file)) > built);
}

function heading(text: string): void {
  console.log(`\n%c${text}`, "font-weight: bold");
}

function indented(text: string): string {
  return text.trimEnd().replace(/^(?=.)/gm, "    ");
}

/** Prints a command with its output, and ends the demo unless it exited as expected. */
function show(line: string, { code, stdout, stderr }: Result, { expected = 0, quiet = false } = {}): void {
  console.log(`  $ ${line}`);
  if (!quiet || code !== expected) console.log(indented(stdout + stderr));
  if (code !== expected) throw new Error(`\`${line}\` exited with ${code}`);
}

async function play(stage: Stage): Promise<void> {
  heading("1. Set up a scratch project");
  for (const [name, text] of Object.entries(PROJECT)) Deno.writeTextFileSync(join(stage.project, name), text);
  for (
    const line of ["keryx init", "keryx integrations install --runtime claude --surface observe,lessons"]
  ) {
    show(line, await stage.run(line), { quiet: true });
  }

  heading("2. A scripted agent keeps making one mistake, and you keep saying one thing");
  for (const [at, prompt] of PROMPTS.entries()) {
    const session = new AgentSession(stage);
    await session.start();
    await session.prompt(prompt);
    console.log(`  session ${at + 1}: "${prompt}"`);
    for (const command of ["deno test", "deno test --allow-read"]) {
      const { code } = await session.bash(command);
      console.log(`    ${command.padEnd(24)} ${code === 0 ? "passes" : "fails"}`);
    }
  }

  heading("3. keryx finds the mistake in what its hook observed, and your words once you opt in");
  for (const line of ["keryx learn import --prompts", "keryx learn extract"]) {
    show(line, await stage.run(line), { quiet: true });
  }
  show("keryx learn review", await stage.run("keryx learn review"));
  const lessons: { id: string; action: string }[] =
    JSON.parse((await stage.run("keryx learn review --json")).stdout).candidates;
  const accepts = lessons.map(({ id }) => `keryx learn accept ${id.slice(-8)}`);
  if (!accepts[0]) throw new Error("No lesson was found");

  heading("4. The agent cannot accept a lesson");
  show(accepts[0], await new AgentSession(stage).bash(accepts[0]), { expected: 1 });

  heading("5. A person can. The demo plays one, in a terminal of its own");
  for (const accept of accepts) show(accept, await stage.runInTerminal(accept, "[y/N]", "y"));

  heading("6. The next session starts with the lessons in its context");
  const context = await new AgentSession(stage).start();
  if (!lessons.every(({ action }) => context.includes(action))) throw new Error("A lesson was not delivered");
  console.log(indented(context));
}

if (isStale()) {
  console.error("Building dist/keryx…");
  await buildOrUseScript();
}
const stage = new Stage(KERYX);
try {
  await play(stage);
  console.log("\nTo try it on your own sessions, run dist/keryx init in one of your projects.");
} finally {
  stage.dispose();
}
