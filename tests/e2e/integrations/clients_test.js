// What earns a surface the word "verified": the real client, and the request that reached the model.
import assert from "node:assert/strict";
import { sha256 } from "../../../src/store/digest.ts";
import { runClaude } from "../../support/clients/claude.js";
import { DIRECT_MODEL, runCodex } from "../../support/clients/codex.js";
import { runGemini } from "../../support/clients/gemini.js";
import { seedAccepted } from "../../support/lessons.js";
import { REAL_CLIENT } from "../../support/programs.js";
import { scratchTest } from "../../support/scratch.js";
import { install, seedSkill, withKeryxOnPath } from "./support.js";

const TEAM = "The team names branches after rivers.";
const RULE = "- `.metaproject/rules/naming.md`: Name tests after behaviour";
const APPLIED = "Use when a task touches api or testing";
const AGENT = "Checks changelog entries";

const CLIENTS = {
  claude: {
    run: runClaude,
    teamFile: "AGENTS.md",
    shell: (command) => ({ tool: "Bash", input: { command } }),
  },
  codex: {
    run: (scratch, session) => runCodex(scratch, { ...session, model: DIRECT_MODEL }),
    teamFile: "AGENTS.md",
    shell: (cmd) => ({ tool: "exec_command", input: { cmd } }),
    // Codex shows agents and MCP tools only to a model that searches for them.
    steps: ["spawn_agent", "keryx memory"].map((query) => ({ tool: "tool_search", input: { query } })),
  },
  gemini: {
    run: runGemini,
    teamFile: "GEMINI.md",
    shell: (command) => ({ tool: "run_shell_command", input: { command } }),
    // What Gemini CLI stores when a person enables a new agent.
    prepare: (scratch) =>
      scratch.write("../home/.gemini/acknowledgments/agents.json", {
        [scratch.project]: { checker: sha256(scratch.read(".gemini/agents/checker.md")) },
      }),
  },
};

function assertReached({ received }, parts) {
  assert.deepEqual(parts.filter((part) => !received.includes(part)), []);
}

for (const [id, client] of Object.entries(CLIENTS)) {
  for (const scope of ["local", "shared"]) {
    scratchTest(`every ${scope} surface works in the real ${id}`, async (scratch) => {
      scratch.git("init -q");
      scratch.write(client.teamFile, `${TEAM}\n`);
      scratch.write(".metaproject/rules/naming.md", "# Name tests after behaviour\n\nTHE RULE'S BODY\n");
      scratch.write(
        ".metaproject/agents/checker.md",
        `---\nname: checker\ndescription: ${AGENT}\ntools: [read_file]\n---\nCheck.\n`,
      );
      seedSkill(scratch, ".metaproject/skills/ship-release");
      seedSkill(scratch, "../home/.keryx/skills/tidy-notes", "Use when: notes pile up");
      const { action, id: lesson } = seedAccepted(scratch);
      await scratch.ok(`learn apply ${lesson} --skill api/testing`);
      await install(scratch, id, "all", `--scope ${scope}`);
      client.prepare?.(scratch);

      const steps = [...client.steps ?? [], client.shell("ls -d .metaproject")];
      const session = await client.run(scratch, { steps, ...scope === "shared" && withKeryxOnPath(scratch) });
      assertReached(session, [TEAM, RULE, "ship-release", "tidy-notes", action, AGENT, APPLIED]);
      assert.match(session.received, /memory[._]search/);
      assert.ok(!session.received.includes("THE RULE'S BODY"));
      assert.match(Object.values(scratch.tree(".metaproject/data/learning/observations")).join(), /ls -d/);
    }, { needs: REAL_CLIENT });
  }
}

scratchTest("lessons at both scopes reach Claude Code once", async (scratch) => {
  const { action } = seedAccepted(scratch);
  for (const scope of ["shared", "local"]) await install(scratch, "claude", "lessons", `--scope ${scope}`);
  const { requests } = await runClaude(scratch, withKeryxOnPath(scratch));
  assert.equal(JSON.stringify(requests.at(-1).body).split(action).length - 1, 1);
}, { needs: REAL_CLIENT });

scratchTest(
  "a change to AGENTS.md reaches Claude Code at once, and Codex after an update",
  async (scratch) => {
    scratch.git("init -q");
    await install(scratch, "claude,codex", "rules-export");
    scratch.write("AGENTS.md", `${TEAM}\n`);
    assertReached(await runClaude(scratch), [TEAM]);
    await scratch.ok("update");
    assertReached(await runCodex(scratch), [TEAM]);
  },
  { needs: REAL_CLIENT },
);

scratchTest("a lesson learned in Codex reaches Claude Code and Gemini CLI", async (scratch) => {
  scratch.git("init -q");
  await install(scratch, "claude,codex,gemini", "observe,lessons");
  scratch.write(
    "sum.test.js",
    'require("node:test")("adds", () => require("node:assert").equal(require("./sum.js")(1, 2), 3));\n',
  );
  scratch.write("sum.js", "module.exports = (a, b) => a - b;\n");
  const test = CLIENTS.codex.shell("node --test sum.test.js");
  const fix = "-module.exports = (a, b) => a - b;\n+module.exports = (a, b) => a + b;";
  const patch = {
    tool: "apply_patch",
    input: `*** Begin Patch\n*** Update File: sum.js\n@@\n${fix}\n*** End Patch\n`,
  };
  await runCodex(scratch, { steps: [test, patch, test] });

  await scratch.ok("learn extract");
  const [file] = Object.keys(scratch.tree(".metaproject/data/learning/candidates"));
  const { id, action } = JSON.parse(scratch.read(`.metaproject/data/learning/candidates/${file}`));
  assert.ok(!(await runClaude(scratch)).received.includes(action));
  const terminal = scratch.terminal(`learn accept ${id}`);
  await terminal.answer("[y/N]", "y");
  assert.equal((await terminal.finish()).code, 0);
  for (const run of [runClaude, runGemini]) assertReached(await run(scratch), [action]);
}, { needs: REAL_CLIENT });
