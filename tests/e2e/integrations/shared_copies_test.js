// Committed copies of skills, agents and rules, as a team's clones and branches meet them.
import assert from "node:assert/strict";
import fs from "node:fs";
import { join } from "node:path";
import { attempt, skill } from "../../support/bundles.js";
import { Scratch, scratchTest } from "../../support/scratch.js";
import { failedChecks, install } from "./support.js";

const LIST = ".metaproject/shared-copies.json";
const listed = (s) => Object.keys(JSON.parse(s.read(LIST)).copies);

function commit(s) {
  s.git("add -A");
  s.git("commit -q -m change");
}

/** Commits the project, and gives a teammate's clone with a home of its own. */
function cloneOf(s, flags = "") {
  commit(s);
  const clone = new Scratch(fs.mkdtempSync(join(s.dir, "teammate-")));
  clone.children = s.children;
  clone.git(`clone -q ${flags} ${s.project} .`);
  return clone;
}

async function share(s, runtimes, surfaces, files) {
  s.git("init -q");
  await s.ok("init");
  for (const [path, text] of Object.entries(files)) s.write(`../house/${path}`, text);
  await s.ok("add ../house");
  await install(s, runtimes, surfaces, "--scope shared");
}

scratchTest("copies that teammates add are the team's, also after their branches conflict", async (s) => {
  await share(s, "claude", "skills", { "skills/ship/SKILL.md": skill("ship") });
  const clone = cloneOf(s);
  const base = clone.git("rev-parse HEAD").trim();
  for (const name of ["lint", "list"]) {
    clone.git(`checkout -q -b ${name} ${base}`);
    clone.write(`../${name}/SKILL.md`, skill(name));
    await clone.ok(`add ../${name}`);
    assert.deepEqual(listed(clone), [name, "ship"].map((it) => `.claude/skills/${it}/SKILL.md`));
    commit(clone);
  }
  assert.throws(() => clone.git("merge -q lint"));
  const unmerged = clone.read(LIST);
  assert.match(unmerged, /^<{7}/m);
  await clone.ok("sync --merge");
  assert.equal(listed(clone).length, 3);

  clone.write(LIST, unmerged);
  assert.deepEqual((await attempt(clone, ["sync", "--check"])).reasons, ["copy-stale"]);
  assert.deepEqual(await failedChecks(clone), ["stale-surface"]);
  await install(clone, "claude", "mcp");
  await clone.ok("update");
  await clone.ok("sync --check");

  const next = cloneOf(clone);
  next.write(".claude/skills/list/SKILL.md", skill("list", "Edited."));
  assert.deepEqual((await attempt(next, ["sync", "--check"])).reasons, ["copy-edited"]);
  await next.ok("remove lint");
  assert.deepEqual(fs.readdirSync(next.path(".claude/skills")).sort(), ["list", "ship"]);
}, { bare: true });

scratchTest("a checkout with CRLF has nothing to refresh, and writes what others would", async (s) => {
  const agent = "---\nname: reviewer\ndescription: Reviews\ntools: Read\n---\nRead.\n\nThen report.\n";
  await share(s, "claude,copilot,codex", "skills,agents", {
    "skills/bare/SKILL.md": "# Without frontmatter\n\nSteps.\n",
    "skills/loose/SKILL.md": "---\ndescription: Use when: shipping\n---\nSteps.\n",
    "agents/reviewer.md": agent,
    "rules/api.md": "---\nglobs: api/**\n---\nName\nerrors.\n",
  });
  await install(s, "claude,copilot", "rules", "--scope shared");
  const windows = cloneOf(s, "-c core.autocrlf=true");
  assert.match(windows.read(".claude/rules/api.md"), /\r\n/);
  await windows.ok("sync --check");
  assert.deepEqual(await failedChecks(windows), []);
  await windows.ok("sync");
  assert.equal(windows.git("status --porcelain"), "");

  windows.write(
    ".metaproject/agents/second.md",
    agent.replace("reviewer", "second").replaceAll("\n", "\r\n"),
  );
  await windows.ok("update");
  const linux = cloneOf(windows);
  await linux.ok("update");
  assert.deepEqual([linux.git("status --porcelain"), await failedChecks(linux)], ["", []]);
}, { bare: true });
