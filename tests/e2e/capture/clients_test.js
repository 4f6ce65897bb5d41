// Each real client does the same work. What its hooks gave and what its transcript gives must be one story.
import assert from "node:assert/strict";
import fs from "node:fs";
import { awaitToolHooks, runClaude } from "../../support/clients/claude.js";
import { DIRECT_MODEL, runCodex } from "../../support/clients/codex.js";
import { runGemini } from "../../support/clients/gemini.js";
import { REAL_CLIENT } from "../../support/programs.js";
import { scratchTest } from "../../support/scratch.js";
import { eventsOf, OBSERVATIONS, storedText } from "../../support/sessions.js";

const TEST = "node --test add.test.mjs";
const [WRONG, RIGHT] = ["export const add = (a, b) => a - b;", "export const add = (a, b) => a + b;"];
const replace = (file_path) => ({ file_path, old_string: WRONG, new_string: RIGHT });

const CLIENTS = {
  claude: {
    run(s, session) {
      // The hook's own story is compared, so the client must wait for it.
      awaitToolHooks(s);
      return runClaude(s, session);
    },
    shell: (command) => ({ tool: "Bash", input: { command } }),
    fix: (path) => [{ tool: "Read", input: { file_path: path } }, { tool: "Edit", input: replace(path) }],
  },
  codex: {
    run: runCodex,
    shell: (cmd) => ({ tool: "exec_command", input: { cmd, login: false, yield_time_ms: 30_000 } }),
    fix: () => [{
      tool: "apply_patch",
      input: `*** Begin Patch\n*** Update File: add.mjs\n@@\n-${WRONG}\n+${RIGHT}\n*** End Patch\n`,
    }],
  },
  gemini: {
    runtime: "gemini-cli",
    run: runGemini,
    shell: (command) => ({ tool: "run_shell_command", input: { command } }),
    fix: (path) => [{ tool: "replace", input: { ...replace(path), instruction: "Add." } }],
  },
};

CLIENTS[`codex with ${DIRECT_MODEL}`] = {
  ...CLIENTS.codex,
  runtime: "codex",
  run: (s, session) => runCodex(s, { ...session, model: DIRECT_MODEL }),
};

/** What the signals read. */
const storyOf = (events) =>
  events.filter(({ facts }) => facts).map(({ sessionId, facts, edit }) => (
    { sessionId, edit, commands: facts.commands, files: facts.files, test: facts.test }
  ));

for (const [name, { runtime = name, run, shell, fix }] of Object.entries(CLIENTS)) {
  scratchTest(`${name}: the hook and the transcript agree, and no event counts twice`, async (s) => {
    s.git("init -q");
    s.write("add.mjs", `${WRONG}\n`);
    s.write(
      "add.test.mjs",
      `import t from "node:test"; import { add } from "./add.mjs";\nt("adds", () => { if (add(2, 3) !== 5) throw Error(); });`,
    );
    await s.ok(["integrations", "install", "--runtime", runtime, "--surface", "observe"]);
    const steps = [shell("cat add.mjs"), shell(TEST), ...fix(s.path("add.mjs")), shell(TEST), {
      text: "Done.",
    }];
    const { stderr } = await run(s, { prompt: "A private wish.", steps });
    const live = eventsOf(s);
    assert.deepEqual(
      storyOf(live).map(({ test, files }) => test?.passed ?? files),
      [undefined, false, ["add.mjs"], true],
      // Tells an event that keryx dropped from a hook that was killed or never called.
      [
        ...live.map(({ observedAt, event, tool, facts }) =>
          `${observedAt} ${event} ${tool} ${JSON.stringify(facts)}`
        ),
        `Dropped: ${JSON.stringify((await s.json("learn status")).dropped)}`,
        `The client said: ${stderr}`,
      ].join("\n"),
    );
    assert.equal((await s.json(["learn", "import", "--from", runtime])).imported, 0);
    assert.doesNotMatch(storedText(s), new RegExp(`private wish|export const|${s.dir}`));

    fs.rmSync(s.path(OBSERVATIONS), { recursive: true });
    await s.ok(["learn", "import", "--from", runtime]);
    assert.deepEqual(storyOf(eventsOf(s)), storyOf(live));
    assert.doesNotMatch(storedText(s), new RegExp(`private wish|export const|${s.dir}`));
    await s.ok("learn extract");
    assert.match(await s.ok("learn review --all"), /Look at `add.mjs` first: an edit there fixed "adds"/);
  }, { needs: REAL_CLIENT });
}

scratchTest(
  "codex: a script's patches, failed commands and MCP calls are imported as its hooks saw them",
  async (s) => {
    s.git("init -q");
    for (const name of ["a", "z", "gone"]) s.write(`${name}.txt`, "before\nold\nafter\n");
    await s.ok("integrations install --runtime codex --surface observe,mcp");
    // Under another name, since keryx's own tools are not observed.
    s.write(
      ".codex/config.toml",
      s.read(".codex/config.toml").replaceAll("mcp_servers.keryx", "mcp_servers.notes"),
    );
    const patch = (body) => ({ tool: "apply_patch", input: `*** Begin Patch\n${body}\n*** End Patch\n` });
    const update = (name) => `*** Update File: ${name}.txt\n@@\n-old\n+new ${name}`;
    await runCodex(s, {
      steps: [
        patch(`${update("z")}\n*** Add File: m.txt\n+one\n*** Delete File: gone.txt\n${update("a")}`),
        patch("*** Add File: n.txt\n+one\n+two"),
        CLIENTS.codex.shell("echo 'no luck'; exit 3"),
        { tool: "mcp__notes__memory_search", input: { query: "x" } },
        patch(update("a")),
      ],
    });
    const calls = () =>
      eventsOf(s).filter(({ event }) => event === "tool-complete" || event === "tool-failed")
        .map(({ tool, toolUseId, edit, facts }) => ({
          tool,
          toolUseId,
          edit,
          files: facts?.files,
          commands: facts?.commands,
        }));
    const live = calls();
    assert.deepEqual(live.map(({ tool }) => tool), [
      "apply_patch",
      "apply_patch",
      "Bash",
      "mcp__notes__memory_search",
    ]);
    fs.rmSync(s.path(OBSERVATIONS), { recursive: true });
    await s.ok("learn import --from codex");
    assert.deepEqual(calls().slice(0, -1), live);
    // No hook fires for a patch that does not apply.
    assert.deepEqual(eventsOf(s).filter(({ event }) => event === "tool-failed").map(({ tool }) => tool), [
      "Bash",
      "apply_patch",
    ]);
  },
);
