// Machines that are not like the developer's.
import assert from "node:assert/strict";
import fs from "node:fs";
import { userInfo } from "node:os";
import { KERYX, scratchTest } from "../../support/scratch.js";
import { seedSkill, wouldCommit } from "../integrations/support.js";

for (const cwd of ["a\\b", "a\\..\\..\\b", "a [1], *é$x ", "a\nb"]) {
  scratchTest(`a project folder named ${JSON.stringify(cwd)} keeps all its files inside`, async (s) => {
    const at = { cwd };
    s.git("init");
    seedSkill(s, `${cwd}/.metaproject/skills/ship`);
    await s.ok("init", at);
    await s.ok("integrations install --runtime claude --surface observe,skills,mcp", at);
    const stdin = JSON.stringify({ hook_event_name: "SessionStart", session_id: "one" });
    await s.ok("learn observe --hook claude", { cwd, stdin, env: { CLAUDE_PROJECT_DIR: s.path(cwd) } });
    assert.equal((await s.json("learn observe", at)).lines, 1);
    await s.ok("bundle export --scope project --id house out\\put.tar.gz", at);
    await s.ok("bundle verify out\\put.tar.gz", at);
    await s.ok("doctor", at);
    assert.ok(s.exists(`${cwd}/.claude/skills/ship/SKILL.md`) && s.exists(`${cwd}/out\\put.tar.gz`));
    assert.deepEqual(wouldCommit(s).filter((path) => /\.claude|\.mcp/.test(path)), []);
    assert.deepEqual(fs.readdirSync(s.project).sort(), [".git", cwd]);
    assert.deepEqual(fs.readdirSync(s.dir).sort(), ["home", "project"]);
  }, { bare: true });
}

/** `permissions` only prints paths, so the account's own store is not touched. */
const SHOW_STORES = [KERYX, "permissions", "memory", "list", "--json"];

scratchTest("without an absolute HOME, the user store is in the account's home", async (s) => {
  for (const home of [["-u", "HOME"], ["HOME="], ["HOME=."]]) {
    const { stdout } = await s.start(["env", ...home, ...SHOW_STORES]).done;
    const stores = JSON.parse(stdout).read.filter((path) => path.includes("/.keryx"));
    assert.ok(
      stores.length > 0 && stores.every((path) => path.startsWith(`${userInfo().homedir}/.keryx`)),
      stdout,
    );
  }
});

scratchTest("an account without a home is refused by name, unless KERYX_HOME is set", async (s) => {
  const stranger = ["unshare", "--user", "--map-user=54321", "env", "-u", "HOME"];
  const { code, stdout } = await s.start([...stranger, ...SHOW_STORES]).done;
  assert.deepEqual([code, JSON.parse(stdout).refusals[0].reason], [1, "no-home"]);
  const named = await s.start([...stranger, `KERYX_HOME=${s.home}`, ...SHOW_STORES]).done;
  assert.ok(named.stdout.includes(`${s.home}/.keryx`), named.stdout);
}, { needs: ["mount namespaces"] });

scratchTest("output that cannot be written is one line and exit 1", async (s) => {
  const run = (line) => s.start(["sh", "-c", `"$0" ${line}`, KERYX]).done;
  for (
    const words of ["status --json", "status", "--version", "permissions status --json", "completions bash"]
  ) {
    const { code, stderr } = await run(`${words} >/dev/full`);
    assert.equal(code, 1, words);
    assert.match(stderr, /^keryx: disk-full: Could not write the output: [^\n]*\n$/, words);
  }
  const refused = await run("bundle inspect nonesuch --json >/dev/full");
  assert.match(refused.stderr, /^keryx: [\w-]+: .*nonesuch/);
  assert.equal((await run("status --nonesuch >/dev/full 2>&1")).code, 2);
  assert.equal((await run("status --json >/dev/full 2>&1")).code, 1);
}, { ignore: !fs.existsSync("/dev/full") });

scratchTest("a relative --project is taken from the working folder", async (s) => {
  fs.mkdirSync(s.path("sub"));
  for (const [cwd, project] of [[".", "."], ["sub", ".."], ["..", "project"]]) {
    await s.ok(`serve-mcp --project ${project}`, { cwd });
    const { read } = await s.json(`permissions serve-mcp --project ${project}`, { cwd });
    assert.ok(read.some((path) => path.startsWith(s.project)), project);
  }
});

scratchTest("the binary keeps no code in the shared temporary folder", async (s) => {
  await s.ok("status", { env: { TMPDIR: s.home } });
  assert.deepEqual(s.homeFiles(), {});
});

scratchTest("Copilot's and OpenCode's shells are an agent's, and their settings mark nothing", async (s) => {
  for (const name of ["COPILOT_CLI", "OPENCODE"]) {
    await s.refused("workspace receipts rotate", "agent-shell", { env: { [name]: "1" } });
  }
  await s.ok("workspace receipts rotate", { env: { COPILOT_MODEL: "a", OPENCODE_CONFIG: "b" } });
});
