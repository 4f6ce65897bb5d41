// The whole loop in the real Claude Code: a mistake is learned, accepted, and then denied before it runs.
import assert from "node:assert/strict";
import { runClaude } from "../../support/clients/claude.js";
import { seedAccepted } from "../../support/lessons.js";
import { REAL_CLIENT } from "../../support/programs.js";
import { scratchTest } from "../../support/scratch.js";
import { bash, eventsOf, writeTranscripts } from "../../support/sessions.js";
import { accept } from "../lessons/support.js";

/** By runtime. `subagent` starts one, where the client tells its hooks of that. */
const CLIENTS = {
  claude: {
    run: runClaude,
    shell: (command) => ({ tool: "Bash", input: { command } }),
    subagent: (prompt) => ({
      tool: "Agent",
      input: { description: "Help", prompt, subagent_type: "general-purpose", run_in_background: false },
    }),
  },
};

const [MISTAKE, CORRECTED, LOOK_ALIKE] = [
  "gh pr diff 42 --stat",
  "gh pr diff 42 --name-only",
  "gh run view --stat",
];

/** A stand-in for `gh` that notes each run. Gives the client's environment. */
function installGh(s) {
  s.write(`${s.dir}/bin/gh`, `#!/bin/sh\necho "gh $*" >> '${s.path("ran.txt")}'\necho src/cart.ts\n`, 0o755);
  return { PATH: `${s.dir}/bin:${s.env.PATH}` };
}

async function learnMistake(s) {
  const session = [bash("gh pr diff 7 --stat", "unknown flag: --stat", 1), bash("gh pr diff 7 --name-only")];
  await s.ok(["learn", "import", "--from", "claude", writeTranscripts(s, [session, session])]);
  await s.ok("learn extract");
  const [{ id }] = (await s.json("learn review")).candidates;
  assert.match(await accept(s, id), /Mode: stop/);
}

/** A step that also keeps the request that it answers. A driver allows the tools that its steps name. */
const noting = (requests, step) => Object.assign((request) => (requests.push(request.text), step), step);

for (const [runtime, { run, shell, subagent }] of Object.entries(CLIENTS)) {
  const install = (s) => s.ok(`integrations install --runtime ${runtime} --surface observe,lessons,guard`);

  scratchTest(`${runtime}: a known mistake is denied before it runs, and nothing else is`, async (s) => {
    s.git("init -q");
    await learnMistake(s);
    await install(s);
    const requests = [];
    const steps = [shell(MISTAKE), shell(CORRECTED), shell(LOOK_ALIKE), { text: "Done." }];
    await run(s, { steps: steps.map((step) => noting(requests, step)), env: installGh(s) });

    assert.equal(s.read("ran.txt"), `${CORRECTED}\n${LOOK_ALIKE}\n`);
    const reason = `Run this instead: ${CORRECTED}`;
    assert.deepEqual(requests.map((text) => text.includes(reason)), [false, true, true, true]);
    // The client may have exited before its tool hooks stored anything.
    await s.ok("learn extract");
    const [{ guard }] = (await s.json("learn impact")).lessons;
    assert.deepEqual([guard.stops, guard.nextWorked, guard.nextFailed], [1, 1, 0]);
    const failures = eventsOf(s).filter(({ facts }) => facts?.error).map(({ facts }) => facts.error.message);
    assert.deepEqual(failures, ["unknown flag: --stat", "unknown flag: --stat"]);
  }, { needs: REAL_CLIENT });

  scratchTest(`${runtime}: a repeated call runs, and a failure is answered with its lesson`, async (s) => {
    s.git("init -q");
    await learnMistake(s);
    seedAccepted(s, { action: "Run `make stubs` first.", condition: { errors: ["stubs are stale"] } });
    await s.ok(`integrations install --runtime ${runtime} --surface guard`);
    s.write(`${s.dir}/bin/build`, "#!/bin/sh\necho stubs are stale >&2\nexit 2\n", 0o755);
    const requests = [];
    const steps = [shell(MISTAKE), shell(MISTAKE), shell("build"), { text: "Done." }];
    await run(s, { steps: steps.map((step) => noting(requests, step)), env: installGh(s) });
    assert.equal(s.read("ran.txt"), `${MISTAKE}\n`);
    assert.deepEqual(requests.map((text) => text.includes("make stubs")), [false, false, false, true]);
  }, { needs: REAL_CLIENT });

  if (!subagent) continue;
  scratchTest(`${runtime}: a subagent gets the lessons, and is guarded`, async (s) => {
    s.git("init -q");
    await learnMistake(s);
    seedAccepted(s, { action: "Keep every commit small." });
    await install(s);
    const requests = [];
    const helper = [shell(MISTAKE), { text: "Helped." }].map((step) => noting(requests, step));
    const steps = [subagent("Look at the diff."), ...helper, { text: "Done." }];
    await run(s, { prompt: "A private wish.", steps, env: installGh(s) });
    assert.deepEqual(["A private wish", "Keep every commit small"].map((it) => requests[0].includes(it)), [
      false,
      true,
    ]);
    assert.ok(requests[1].includes(`Run this instead: ${CORRECTED}`));
    assert.ok(!s.exists("ran.txt"));
  }, { needs: REAL_CLIENT });
}
