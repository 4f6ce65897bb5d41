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

  heading("2. A scripted agent makes the same mistake in two sessions");
  for (const number of [1, 2]) {
    const session = new AgentSession(stage);
    await session.start();
    for (const command of ["deno test", "deno test --allow-read"]) {
      const { code } = await session.bash(command);
      console.log(`  session ${number}: ${command.padEnd(24)} ${code === 0 ? "passes" : "fails"}`);
    }
  }

  heading("3. keryx finds a lesson in what its hook observed");
  show("keryx learn extract", await stage.run("keryx learn extract"));
  const [best] = JSON.parse((await stage.run("keryx learn review --json")).stdout).candidates;
  if (!best) throw new Error("No lesson was found");
  const accept = `keryx learn accept ${best.id.slice(-8)}`;

  heading("4. The agent cannot accept it");
  show(accept, await new AgentSession(stage).bash(accept), { expected: 1 });

  heading("5. A person can. The demo plays one, in a terminal of its own");
  show(accept, await stage.runInTerminal(accept, "[y/N]", "y"));

  heading("6. The next session starts with the lesson in its context");
  const context = await new AgentSession(stage).start();
  if (!context.includes(best.action)) throw new Error("The lesson was not delivered");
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
