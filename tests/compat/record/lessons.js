// Lessons from every source, and every decision about one.
import assert from "node:assert/strict";
import { accept, decide } from "../../e2e/lessons/support.js";
import { mockModel } from "../../support/mock_model.js";
import { transcript } from "../../support/sessions.js";
import { modelEnv } from "../../support/shell.js";

const FAILURE =
  'Exit code 1\nerror: Requires read access to "cart.json", run again with the --allow-read flag';

/** Sessions in which a command fails, and works with one flag more. */
async function observe(s, cwd, sessions) {
  for (let n = 1; n <= sessions; n++) {
    const calls = [
      ["PostToolUseFailure", "deno test", { error: FAILURE }],
      ["PostToolUse", "deno test --allow-read", { tool_response: { stdout: "ok | 1 passed | 0 failed" } }],
    ];
    for (const [hook_event_name, command, result] of calls) {
      const call = { tool_name: "Bash", tool_use_id: `${n}-${hook_event_name}`, tool_input: { command } };
      const payload = { hook_event_name, session_id: `session-${n}`, cwd: s.path(cwd), ...call, ...result };
      await s.ok("learn observe --hook claude", { cwd, stdin: JSON.stringify(payload) });
    }
  }
  // An extract notes each transcript that it has compared.
  const folder = s.path(cwd).replace(/[^A-Za-z0-9]/g, "-");
  s.write(`${s.home}/.claude/projects/${folder}/session-1.jsonl`, transcript([], { id: "session-1" }));
}

async function prompts(s) {
  const folder = `${s.home}/.claude/projects/${s.project.replace(/[^A-Za-z0-9]/g, "-")}`;
  const calls = [{ prompt: "From now on, never mock the database in tests." }];
  s.write(`${folder}/said.jsonl`, transcript(calls, { id: "said", cwd: s.project }));
  await s.ok("learn import --prompts");
}

async function otherSources(s) {
  s.write(".metaproject/review-learning.config.json", {
    schemaVersion: 1,
    skill: "cart/review",
    repo: "acme/shop",
    authors: ["first-login"],
    reviewerProfiles: ["first-login"],
  });
  const bodies = ["Wrap errors with context.", "Never log request bodies.", "Keep handlers short."];
  const comments = bodies.map((body, n) => ({
    id: n + 1,
    user: { login: "first-login" },
    body,
    created_at: "2026-01-02T03:04:05Z",
    pull_request_url: "https://api.github.com/repos/acme/shop/pulls/7",
  }));
  await s.ok("review comments collect", { stdin: JSON.stringify(comments) });
  for (const _ of [1, 2]) await s.ok("health record", { stdin: "SF:src/cart.js\nDA:1,0\nend_of_record\n" });

  s.write(".metaproject/learning.config.json", { schemaVersion: 1, capabilities: { modelExtractor: true } });
  const lessons = ["adding", "renaming"].map((verb) => ({
    domain: "architecture",
    trigger: `When ${verb} a database column`,
    action: `Write a migration for ${verb} it.`,
    evidence: [1],
  }));
  const mock = await mockModel([{ text: JSON.stringify({ lessons }) }]);
  await s.ok("learn extract", { env: modelEnv(mock) });
  mock.close();
}

export async function recordLessons(s) {
  await observe(s, ".", 5);
  await s.ok("learn observe --hook claude", { stdin: "no payload" });
  await otherSources(s);
  await prompts(s);
  const all = await s.json("learn list");
  const [flag, wrap, log, short, adding, renaming] = [
    "Add `--allow-read`",
    "Wrap",
    "Never log",
    "Keep",
    "adding",
    "renaming",
  ]
    .map((words) => all.find(({ action }) => action.includes(words)) ?? assert.fail(words));
  for (const { id } of [flag, wrap, short, adding, renaming]) await accept(s, id);
  const failure = { tool_input: { command: "deno test" }, error: FAILURE };
  const payload = {
    hook_event_name: "PostToolUseFailure",
    session_id: "guarded",
    tool_name: "Bash",
    ...failure,
  };
  assert.match(await s.ok("learn guard --hook claude", { stdin: JSON.stringify(payload) }), /--allow-read/);
  await decide(s, `learn reject ${log.id}`);
  await decide(s, `learn retire ${short.id}`);
  await decide(s, `learn share ${wrap.id}`);
  await s.ok(`learn apply ${flag.id} --skill cart/testing`);
  await s.ok(`review learn --reviewer ${wrap.reviewerProfile.reviewerId}`);
  const [{ nextSteps: [scout] }] = (await s.json("learn graduate")).proposals;
  await s.ok(scout.replace("keryx ", ""));

  const second = { cwd: "../second" };
  s.write("../second/.metaproject/.gitignore", "");
  await observe(s, second.cwd, 5);
  await s.ok("learn extract", second);
  await accept(s, flag.id, second);
  await decide(s, `learn accept --refresh ${flag.id}`);
  await decide(s, `learn promote ${flag.id}`, [["promote it:", `${flag.id}\r`]]);
  await accept(s, `${flag.id} --scope user`);

  // The impact counts are written when a day's observations expire.
  s.write(".metaproject/data/learning/observations/2020-01-01.jsonl", "");
  s.write("Makefile", "check:\n\ttrue\n");
  await decide(s, ["remember", "Run `make check` before a push."], [["[y/N]", "y"]]);
  await decide(s, `learn pin ${wrap.id}`);
  await decide(s, `learn publish ${adding.id} --to AGENTS.md`, [["[y/N]", "y"]]);
  await s.ok("learn prune");
}
