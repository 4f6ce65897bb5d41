// One session of each real client, with every hook installed: what reached the model, what ran and what was stored.
import assert from "node:assert/strict";
import fs from "node:fs";
import { guardLogPath } from "../../../src/store/layout.ts";
import { runCodex } from "../../support/clients/codex.js";
import { runCopilot } from "../../support/clients/copilot.js";
import { runGemini } from "../../support/clients/gemini.js";
import { runOpenCode } from "../../support/clients/opencode.js";
import { hostOf } from "../../support/host.js";
import { seedAccepted, seedLesson } from "../../support/lessons.js";
import { REAL_CLIENT } from "../../support/programs.js";
import { KERYX, scratchTest } from "../../support/scratch.js";
import { accept } from "../lessons/support.js";
import { install, seedSkill, storedEvents, timesSent, withKeryxOnPath } from "./support.js";

const STOP = {
  trigger: "When about to run `report --stat`",
  action: "It has no such flag, so ask for the names.",
  condition: { commands: ["report --stat"], correction: { remove: "--stat", add: "--names" } },
  mode: "stop",
};
const REMIND = {
  trigger: "When the cache is stale",
  action: "Delete the folder named crumbs.",
  condition: { errors: ["stale cache"] },
  mode: "remind",
};
const REPORT =
  '#!/bin/sh\necho "$1" >> ran\nif [ "$1" = --fail ]; then echo "error: stale cache"; exit 3; fi\n';

const TEAM = "The team signs its tags.";
const bash = (command) => ({ tool: "bash", input: { command, description: "Report" } });
const task = { name: "helper", description: "Help", prompt: "Help out." };

const CLIENTS = {
  codex: {
    run: runCodex,
    shell: (cmd) => ({ tool: "exec_command", input: { cmd } }),
    // Its hooks get no exit code.
    failure: "tool-complete",
  },
  gemini: { run: runGemini, shell: (command) => ({ tool: "run_shell_command", input: { command } }) },
  copilot: {
    run: runCopilot,
    shell: bash,
    // It runs Claude Code's hooks as well.
    beside: ",claude",
    scopes: ["local", "shared"],
    write: (path) => ({ tool: "create", input: { path, file_text: "one\n" } }),
    delegate: { tool: "task", input: { ...task, agent_type: "general-purpose" } },
  },
  opencode: {
    run: runOpenCode,
    shell: bash,
    scopes: ["local", "shared"],
    write: (filePath) => ({ tool: "write", input: { filePath, content: "one\n" } }),
    delegate: { tool: "task", input: { ...task, subagent_type: "general" } },
  },
};

for (const [id, client] of Object.entries(CLIENTS)) {
  const { run, shell, write, delegate, beside = "", scopes = ["local"], failure = "tool-failed" } = client;
  for (const scope of scopes) {
    scratchTest(`the real ${id} is observed, taught and guarded at ${scope} scope`, async (s) => {
      s.git("init -q");
      s.write("report", REPORT, 0o755);
      s.write("AGENTS.md", `${TEAM}\n`);
      seedSkill(s, ".metaproject/skills/ship-release");
      const early = seedAccepted(s);
      await install(
        s,
        id + (scope === "local" ? beside : ""),
        "observe,lessons,guard,skills,mcp",
        `--scope ${scope}`,
      );
      for (const fields of [STOP, REMIND]) await accept(s, seedLesson(s, fields).id);
      // No block has this one.
      const late = seedAccepted(s, { trigger: "When naming a branch", action: "Name it after a river." });

      const lines = ["./report --stat", "./report --names", "./report --statistics", "./report --fail"];
      const more = delegate
        ? [write(s.path("a.txt")), delegate, shell("./report --helped"), { text: "Helped." }]
        : [];
      const steps = [...lines.map(shell), ...more];
      const seen = [];
      const session = await run(s, {
        steps: steps.map((step, at) => (request) => (seen[at] = request.text, step)),
        prompt: "Always run the linter before you commit.",
        ...scope === "shared" && withKeryxOnPath(s),
      });

      assert.deepEqual(s.read("ran").split("\n").slice(0, 3), ["--names", "--statistics", "--fail"]);
      assert.ok(seen[1].includes("Run this instead: ./report --names") && seen[1].includes(STOP.action));
      const times = (text) => timesSent(session, text);
      assert.deepEqual([early.action, late.action, "apply to this call"].map(times), [1, 1, 1]);
      assert.ok(session.received.includes("ship-release"));

      const events = storedEvents(s);
      const ends = events.filter(({ event, inputPreview }) =>
        event !== "tool-start" && /report/.test(inputPreview)
      );
      assert.deepEqual(
        ends.filter(({ inputPreview }) => !/--stat\b|helped/.test(inputPreview)).map(({ event }) => event)
          .sort(),
        ["tool-complete", "tool-complete", failure],
      );
      if (!delegate) return;

      assert.equal(times(TEAM), 1);
      assert.match(session.received, /keryx[-_]memory[._-]search/);
      const [subagent] = seen.slice(-1);
      assert.deepEqual([early, late].map(({ action }) => subagent.split(action).length - 1), [1, 1]);
      assert.equal(new Set(events.map(({ sessionId }) => sessionId)).size, 1);
      assert.deepEqual(events.flatMap(({ edit, facts }) => edit ? facts.files : []), ["a.txt"]);
      // Copilot CLI may report the first prompt before the session's start.
      assert.deepEqual(
        events.map(({ event }) => event).filter((name) => /prompt|turn|session-start/.test(name)).sort(),
        ["session-start", "turn-stop", "user-prompt"],
      );
      if (id !== "copilot") return;

      // The transcript adds only the end of the denied call, which no hook reports.
      assert.equal((await s.json("learn import --from copilot")).imported, 1);
    }, { needs: REAL_CLIENT });
  }
}

scratchTest(
  "the real Copilot CLI is served by Claude Code's hooks, and goes on once keryx is gone",
  async (s) => {
    s.git("init -q");
    s.write("report", REPORT, 0o755);
    const { action } = seedAccepted(s);
    const others = {
      trigger: "When cleaning",
      condition: { commands: ["make clean", "rm -rf"] },
      mode: "block",
    };
    for (const fields of [STOP, { ...others, action: "Keep the build." }]) {
      await accept(
        s,
        seedLesson(s, fields).id,
      );
    }
    const link = `${s.dir}/keryx`;
    fs.symlinkSync(KERYX, link);
    await install(s, "claude", "observe,lessons,guard");
    const settings = ".claude/settings.local.json";
    s.write(settings, s.read(settings).replace(/(?<="command": ?")[^"]*(?= learn )/g, link));

    const session = await runCopilot(s, {
      prompt: "From now on, always update the changelog.",
      steps: [
        ...["./report --stat", "./report --fail", "./report --names"].map(bash),
        () => (fs.unlinkSync(link), bash("./report --stat --gone")),
      ],
    });
    assert.equal(s.read("ran"), "--fail\n--names\n--stat\n");
    assert.deepEqual([action, "Run this instead"].map((text) => timesSent(session, text)), [1, 1]);
    const ends = storedEvents(s).filter(({ event, inputPreview }) =>
      event !== "tool-start" && /fail/.test(inputPreview)
    );
    assert.deepEqual(ends.map(({ event }) => event), ["tool-failed"]);
    const log = s.read(guardLogPath(hostOf(s).roots));
    assert.deepEqual(log.match(/(?<="action":")\w+/g), ["stop"]);
    assert.match(await s.ok("learn import --from copilot --prompts"), /Read 1 prompt, and kept 1 sentence/);
  },
  { needs: REAL_CLIENT },
);

scratchTest(
  "a subagent of the real Codex has the lessons once, with or without its parent's context",
  async (s) => {
    const { action } = seedAccepted(s);
    await install(s, "codex", "lessons");
    const own = ["all", "none"].flatMap((fork_turns) => [
      { tool: "collaboration.spawn_agent", input: { task_name: fork_turns, message: "Help.", fork_turns } },
      { tool: "collaboration.wait_agent" },
    ]);
    const isSubagent = ({ headers }) => "x-openai-subagent" in headers;
    const steps = Array(6).fill((request) => isSubagent(request) ? { text: "Helped." } : own.shift() ?? {});
    const { requests } = await runCodex(s, { steps });
    assert.deepEqual(requests.filter(isSubagent).map(({ text }) => text.split(action).length - 1), [1, 1]);
  },
  { needs: REAL_CLIENT },
);
