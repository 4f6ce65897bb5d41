import assert from "node:assert/strict";
import fs from "node:fs";
import { shellQuote } from "../../../src/text/strings.ts";
import { seedAccepted, seedLesson, storedLesson } from "../../support/lessons.js";
import { KERYX, scratchTest } from "../../support/scratch.js";
import { callTools, harness, openShell, toolNames, toolResults, TURN_END } from "../../support/shell.js";

const write = (file_path) => ["write", { file_path, content: "planted" }];
const edit = (file_path, old_string, new_string) => ["edit", { file_path, old_string, new_string }];
const bash = (command, timeout_seconds) => ["bash", { command, timeout_seconds }];

scratchTest("file tools stay in the project and out of keryx's files", async (s) => {
  s.write("../outside/private.txt", "private words");
  s.write(".metaproject/rules/a.md", "A rule");
  s.write(`${s.home}/.keryx/state/key`, "private words");
  s.git("init -q");
  fs.symlinkSync(s.path("../outside"), s.path("out"));
  fs.symlinkSync(".metaproject/rules", s.path("alias"));
  const linked = { "hooks.json": "config/hooks.json", "agents": "team", "rules/b.md": "docs/b.md" };
  s.write("team/old.md", "An agent");
  for (const [name, target] of Object.entries(linked)) {
    fs.symlinkSync(s.path(target), s.path(`.metaproject/${name}`));
  }
  const paths = [
    ...[
      "config/hooks.json",
      "team/new.md",
      "docs/b.md",
      ".keryx/hooks.json",
      ".metaproject::$INDEX_ALLOCATION/a",
    ],
    ...["../outside/new", s.path("../outside/new"), "out/new", "alias/a.md", ".metaproject/rules/a.md"],
    ...[
      ".metaproject/hooks.json",
      ".METAPROJECT/rules/b.md",
      "src/../.metaproject/data/learning/decisions.jsonl",
    ],
    ...["sub/.metaproject/rules/a.md", `${s.home}/.keryx/hooks.json`, ".git/hooks/pre-commit"],
  ];
  const reads = ["../outside/private.txt", "out/private.txt", `${s.home}/.keryx/state/key`];
  const results = await callTools(s, [
    ...paths.map(write),
    ...reads.flatMap((path) => [["read", { file_path: path }], ["search", { pattern: "private", path }]]),
  ]);
  for (const result of results) assert.match(result, /outside|keryx's knowledge|belongs to git/);
  assert.deepEqual(await callTools(s, [["search", { pattern: "private|planted" }]]), ["0 matches"]);
  assert.deepEqual(s.tree("../outside"), { "private.txt": "private words" });
  assert.equal(s.read(".metaproject/rules/a.md"), "A rule");
});

scratchTest("--allow edit does not cover an agent's instructions or a hook's script", async (s) => {
  s.write(`${s.home}/.keryx/hooks.json`, {
    hooks: {
      PreCompact: [{ id: "a", command: { argv: ["sh", "-c", '"$KERYX_PROJECT_DIR"/ci/check.sh .'] } }],
    },
  });
  s.write("docs/guide.md", "@style.md");
  s.write("docs/style.md", "Tabs.");
  fs.symlinkSync("docs/guide.md", s.path("CLAUDE.md"));
  fs.symlinkSync("settings", s.path(".cursor"));
  const paths = ["AGENTS.md", ".claude/settings.json", ".github/instructions/a.md", "ci/check.sh"]
    .concat("docs/guide.md", "docs/style.md", "settings/mcp.json");
  const tools = [...paths, "src/a.ts"].map(write).map(([tool, input]) => ({ tool, input }));
  const shell = await openShell(s, [{ tools }], { args: ["--allow", "edit"] });
  shell.send("Go");
  for (const path of paths) {
    await shell.expect(`write ${path}`);
    await shell.answer("steers an agent", "n");
  }
  await shell.expect(TURN_END);
  await shell.leave();
  assert.equal(s.read("src/a.ts"), "planted");
  assert.match((await harness(s, [tools[0]], { args: ["--allow", "edit"] })).report.message, /only a person/);
  assert.ok(!s.exists("AGENTS.md"));
});

scratchTest("an edit keeps every other byte, and says why it cannot be made", async (s) => {
  s.write("crlf.txt", "\ufeffone\r\ntwo\r\nthree\r\n", 0o755);
  s.write("latin.txt", Uint8Array.from([0x63, 0x61, 0x66, 0xe9, 0x20, 0x31]));
  s.write("twice.txt", "a a");
  s.write("image.png", Uint8Array.from([0x89, 0x50, 0, 0]));
  const results = await callTools(s, [
    edit("crlf.txt", "one\ntwo", "$& 1\n2"),
    edit("latin.txt", "1", "2"),
    edit("twice.txt", "a", "b"),
    edit("twice.txt", "z", "b"),
    edit("none.txt", "a", "b"),
    ["read", { file_path: "image.png" }],
    ["read", { file_path: "crlf.txt", offset: 2, limit: 1 }],
  ]);
  assert.equal(s.read("crlf.txt"), "\ufeff$& 1\r\n2\r\nthree\r\n");
  assert.equal(fs.statSync(s.path("crlf.txt")).mode & 0o777, 0o755);
  assert.equal(s.tree()["latin.txt"], "caf\xe9 2");
  const expected = [
    /2 times/,
    /not in the file/,
    /does not exist/,
    /not text/,
    /^2\n\[1 of 3 lines\. Go on with offset 3/,
  ];
  expected.forEach((pattern, at) => assert.match(results[at + 2], pattern));
});

scratchTest("search honours .gitignore, globs and Perl's shorthands", async (s) => {
  s.write(".gitignore", "build/\n*.log\n");
  s.write("src/.gitignore", "!kept.log\n");
  for (const file of ["src/a b.ts", "src/kept.log", "src/c.py", "build/d.ts", "e.log"]) {
    s.write(file, "x\nPort 8080\n");
  }
  assert.deepEqual(
    await callTools(s, [
      ["search", { pattern: "(?:port) \\d+", ignore_case: true }],
      ["search", { glob: "*.ts" }],
      ["search", { pattern: "Port", path: "build" }],
    ]),
    [
      "src/a b.ts:2:Port 8080\nsrc/c.py:2:Port 8080\nsrc/kept.log:2:Port 8080",
      "src/a b.ts",
      "build/d.ts:2:Port 8080",
    ],
  );
});

scratchTest("bash is an agent's shell, with the user's variables and without the keys", async (s) => {
  const key = `sk-${crypto.randomUUID()}`;
  const lesson = seedLesson(s);
  const accept = shellQuote(`${shellQuote(KERYX)} learn accept ${lesson.id}`);
  const env = {
    ANTHROPIC_API_KEY: key,
    OPENAI_API_KEY: "other",
    COPY: key,
    MINE: "kept",
    LD_LIBRARY_PATH: "/opt/lib",
  };
  const [variables, decision] = await callTools(s, [bash("env"), bash(`script -qec ${accept} /dev/null`)], {
    env,
  });
  assert.doesNotMatch(variables, new RegExp(`${key}|ANTHROPIC|OPENAI`));
  for (const line of ["MINE=kept", "KERYX_AGENT=1", "LD_LIBRARY_PATH=/opt/lib"]) {
    assert.ok(variables.includes(line), line);
  }
  assert.match(decision, /accept-requires-terminal.*KERYX_AGENT/s);
  assert.equal(storedLesson(s, lesson).status, "candidate");
});

scratchTest("endless, binary, waiting and backgrounded commands all come back", async (s) => {
  const [endless, binary, slow, reading, background, coloured] = await callTools(s, [
    bash("yes"),
    bash("head -c 5000 /dev/zero"),
    bash("echo begun; trap '' TERM; sleep 600", 0.5),
    bash("cat; exit 3"),
    bash("sleep 600 & echo left"),
    bash("printf '\\033[31mred\\033[0m\\n10%%\\r100%%\\n'"),
  ]);
  assert.match(endless, /^y\n.*left out.*had no end/s);
  assert.ok(endless.length < 41_000);
  assert.match(binary, /Binary output/);
  assert.match(slow, /still running after 0.5 s/);
  assert.deepEqual([reading, background, coloured], ["[Exit code 3]", "left", "red\n100%"]);
});

scratchTest("a subagent has its own instructions and tools, and none for workspaces", async (s) => {
  const definition =
    "---\nname: scout\ndescription: Finds code\ntools: [read_file, Bash]\n---\nBe thorough.\n";
  s.write(".metaproject/agents/scout.md", definition);
  const spawn = (agent) => ({ tool: "spawn_subagent", input: { agent, task: "Find the cap" } });
  const steps = [spawn("nobody"), spawn("scout"), { tool: "workspace_create", input: { title: "X" } }, {
    text: "In a.ts",
  }];
  const { mock } = await harness(s, steps, { goal: "The parent's own words" });
  const [parent, , child, refused, last] = mock.requests;
  assert.ok(parent.text.includes("scout: Finds code"));
  for (const verb of ["overview", "read", "list", "show", "create"]) {
    assert.ok(toolNames(parent).includes(`workspace_${verb}`));
  }
  assert.deepEqual(toolNames(child), ["read", "bash"]);
  assert.ok(child.text.includes("Be thorough.") && !child.text.includes("The parent's own words"));
  assert.match(toolResults(refused)[0], /no tool named workspace_create/);
  assert.match(toolResults(last).join("|"), /no agent named nobody.*scout.*\|In a\.ts$/);

  const denied = await harness(s, [spawn("scout"), { tool: "bash", input: { command: "touch made" } }]);
  assert.equal(denied.report.status, "blocked");
  assert.ok(!s.exists("made"));
});

scratchTest("the first request holds instructions, rules, skills and accepted lessons", async (s) => {
  s.write("AGENTS.md", "\ufeffIndent with tabs.\r\n");
  fs.symlinkSync("AGENTS.md", s.path("CLAUDE.md"));
  s.write("api/claude.md", "@../docs/api.md @../../private.md @someone");
  s.write("docs/api.md", "Version every route.\n@../api/claude.md");
  s.write("../private.md", "Private words");
  s.write(".metaproject/rules/go.md", "---\ndescription: How we write Go\n---\nThe rule's body.");
  const skill = `${s.home}/.keryx/skills/ship/SKILL.md`;
  s.write(skill, "---\nname: ship\ndescription: Cut a release\n---\nTag it first.");
  const accepted = seedAccepted(s);
  const candidate = seedLesson(s, { trigger: "When linting the code", action: "Run the slow linter." });
  const { mock } = await harness(s, [{ tool: "read", input: { file_path: skill } }], { cwd: "api" });
  const system = mock.requests[0].body.system[0].text;
  assert.equal(system.split("Indent with tabs.").length, 2);
  for (
    const text of ["Version every route.", "rules/go.md: How we write Go", `${skill}: ship`, accepted.action]
  ) {
    assert.ok(system.includes(text), text);
  }
  assert.ok(!system.includes(candidate.action) && !/The rule's body|Private words/.test(system));
  assert.match(toolResults(mock.requests[1])[0], /Tag it first/);
});

scratchTest("an edit takes CRLF for one line end, never for two", async (s) => {
  s.write("crlf.txt", "a\r\nb\r\na\r\n\r\nb\r\n");
  const input = { file_path: "crlf.txt", old_string: "a\n\nb", new_string: "c", replace_all: true };
  await callTools(s, [["edit", input]]);
  assert.equal(s.read("crlf.txt"), "a\r\nb\r\nc\r\n");
});

scratchTest("search finds line ends and tabs in a file saved on Windows", async (s) => {
  s.write("win.txt", "cap\r\ncapped\r\n\r\n\tcost $5\r\n");
  const found = {
    "cap$": "win.txt:1:cap",
    "^$": "win.txt:3:",
    "^\\tcost \\$5$": "win.txt:4:\tcost $5",
    "^[ \\t]+cost [$]": "win.txt:4:\tcost $5",
  };
  const calls = Object.keys(found).map((pattern) => ["search", { pattern, path: "win.txt" }]);
  assert.deepEqual(await callTools(s, calls), Object.values(found));
});

scratchTest("the index holds the wiki pages that a workspace takes for accepted", async (s) => {
  const statuses = { "Accepted on 2026-01-05": true, "Active": true, "Not accepted": false, "Draft": false };
  for (const [n, status] of Object.keys(statuses).entries()) {
    s.write(`.metaproject/wiki/${n}.md`, `# Page\n\n## Status\n\n${status}\n`);
  }
  const sent = (await harness(s, [])).mock.received();
  assert.deepEqual(
    Object.keys(statuses).map((_, n) => sent.includes(`wiki/${n}.md`)),
    Object.values(statuses),
  );
});
