import assert from "node:assert/strict";
import { lessonFile, seedAccepted, seedLesson } from "../../support/lessons.js";
import { KERYX, scratchTest } from "../../support/scratch.js";

async function findings(s) {
  const { code, stdout } = await s.run("doctor --json");
  const report = JSON.parse(stdout);
  assert.equal(code, report.ok ? 0 : 1);
  for (const { remedy } of report.findings) assert.ok(remedy.length > 10);
  return report.findings;
}
const checks = async (s) => (await findings(s)).map(({ check }) => check);

scratchTest(
  "doctor finds a moved binary and a hidden instruction file, and update fixes the first",
  async (s) => {
    assert.deepEqual(await checks(s), ["no-metaproject"]);
    await s.ok("init");
    await s.ok("integrations install --runtime claude --surface observe");
    assert.deepEqual(await checks(s), ["hooks-never-fired"]);
    const stdin = JSON.stringify({ hook_event_name: "SessionStart", session_id: "a", cwd: s.project });
    await s.ok("learn observe --hook claude", { stdin });
    assert.deepEqual(await checks(s), []);

    const settings = s.read(".claude/settings.local.json");
    const program = KERYX.endsWith("-deno") ? Deno.execPath() : KERYX;
    s.write(".claude/settings.local.json", settings.replaceAll(program, "/gone/keryx"));
    assert.match((await findings(s))[0].remedy, /keryx update/);
    assert.equal((await s.json("")).next.command, "keryx update");
    await s.ok("update");
    assert.equal(s.read(".claude/settings.local.json"), settings);

    s.write("AGENTS.md", "The team's text.\n");
    s.write("CLAUDE.local.md", "Mine.\n");
    assert.match((await findings(s))[0].message, /AGENTS\.md/);
  },
  { bare: true },
);

scratchTest("doctor names each damaged record once, and bare keryx points to it", async (s) => {
  s.git("init -q");
  await s.ok("init");
  const { id } = JSON.parse(await s.ok("workspace create --title Work"));
  const forged = seedLesson(s, { status: "accepted" });
  const damaged = [
    lessonFile(s, { scope: "project", id: "tooling.cut-00000000" }),
    ".metaproject/hooks.json",
    ".metaproject/data/bundles/applied-state.json",
    ".metaproject/data/learning/graduation/grad-skill-0.json",
    `.metaproject/workspaces/${id}/workspace.json`,
    ".metaproject/memory/lessons/untitled.md",
    `${s.home}/.keryx/learning/index.json`,
  ];
  for (const path of damaged) s.write(path, '{"cut');
  const misshapen = {
    ".metaproject/learning.config.json": { capabilities: { modelExtractor: "yes" } },
    ".metaproject/data/memory/proposals/lessons/untitled.md": "No title.",
    ".metaproject/memory/lessons/odd.md": "# Odd\nStatus: live\n",
    [`${s.home}/.keryx/model.json`]: { contextWindow: "large" },
    [`${s.home}/.keryx/skills/external-imports.json`]: { schemaVersion: 1 },
  };
  for (const [path, content] of Object.entries(misshapen)) s.write(path, content);
  damaged.push(...Object.keys(misshapen));
  s.git("add -f .metaproject/data/bundles");
  const found = await findings(s);
  for (const name of [...damaged.map((path) => s.path(path)), forged.id, "git tracks 1 private file"]) {
    assert.equal(found.filter(({ message }) => message.includes(name)).length, 1, name);
  }
  assert.match(await s.ok(""), /keryx doctor/);
});

scratchTest(
  "doctor warns of hooks that wait for trust, and of an external skill that has gone",
  async (s) => {
    await s.ok("init");
    s.write(".metaproject/hooks.json", { hooks: { Stop: [{ id: "say", command: { argv: ["say"] } }] } });
    s.write("../catalog/tidy/SKILL.md", "---\nname: tidy\ndescription: Tidies notes\n---\nSteps.\n");
    await s.ok("bundle import ../catalog --external");
    assert.deepEqual(await checks(s), ["project-hooks-untrusted"]);
    Deno.removeSync(s.path("../catalog"), { recursive: true });
    assert.deepEqual(await checks(s), ["project-hooks-untrusted", "external-skill-gone"]);
  },
);

scratchTest("bare keryx leads from nothing to delivered lessons", async (s) => {
  const next = async () => (await s.json("")).next.command;
  assert.equal(await next(), "keryx init");
  await s.ok("init");
  assert.match(await next(), /--surface observe,lessons$/);
  seedAccepted(s, { trigger: "When building the docs" });
  assert.match(await next(), /--surface lessons$/);
  await s.ok("integrations install --runtime claude --surface observe,lessons");
  assert.equal(await next(), "keryx learn status");
  s.write(`${s.home}/.claude/projects/${s.project.replace(/[^A-Za-z0-9]/g, "-")}/a.jsonl`, "");
  assert.equal(await next(), "keryx learn import --from claude");
  seedLesson(s, {});
  assert.match(await s.ok(""), /Lessons +1 accepted, 1 waiting[^]*keryx inbox/);
}, { bare: true });
