import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { skill, sourceProject } from "../../support/bundles.js";
import { KERYX } from "../../support/scratch.js";

const AGENT = `---
name: checker
description: Checks a change
role: Report what is wrong.
tools: [read_file]
model_tier: light
policy_profile: read-only
output_contract: subagent-result
---
Read the change.
`;

/** A signed bundle with an entry of every kind, as an archive and a folder, and an import in each scope. */
export async function recordBundles(s) {
  const source = sourceProject(s, {
    "skills/release/SKILL.md": skill("release"),
    "rules/naming.md": "# Naming\n\nName tests after behaviour.\n",
    "agents/checker.md": AGENT,
    "hooks.json": { schemaVersion: "1.0.0", hooks: {} },
  }, "second");
  await s.ok(["memory", "new", "pattern", "--title", "Small modules", "--summary", "One job each."], source);
  const key = s.path("../signer");
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-C", "", "-f", key]);
  s.write("../bundles/allowed_signers", `test@example.com ${s.read(`${key}.pub`)}`);
  for (const bundle of ["../bundles/house.tar.gz", "../bundles/house"]) {
    await s.ok(`bundle export --scope project --id house ${bundle}`, source);
    await s.ok(`bundle sign ${bundle} --key ${key}`);
  }
  await s.ok(
    "bundle export --scope project --id tools --version 1.2.0 --kind skill,rule,agent ../tools.tar.gz",
    source,
  );
  await s.ok("bundle import ../tools.tar.gz");
  s.write("../laptop/.keryx/skills/notes/SKILL.md", skill("notes"));
  await s.ok("bundle export --scope user --id mine ../mine.tar.gz", { env: { HOME: s.path("../laptop") } });
  await s.ok("bundle import ../mine.tar.gz");
  s.write("../catalog/translate/SKILL.md", skill("translate"));
  await s.ok("bundle import ../catalog --external");
  s.write("../pinned/rules/branches.md", "# Name branches after tickets\n");
  await s.ok("add ../pinned");
}

/** A project whose update from "old" rules to "new" ones was killed between two renames. */
export async function recordJournal(s) {
  for (const text of ["old", "new"]) {
    const rules = Object.fromEntries([..."abcdef"].map((name) => [`rules/${name}.md`, `${text}\n`]));
    await s.ok(`bundle export --scope project --id rules ../${text}.tar.gz`, sourceProject(s, rules, text));
  }
  const cwd = s.path("../interrupted");
  for (let attempt = 0; attempt < 100; attempt++) {
    fs.rmSync(cwd, { recursive: true, force: true });
    await s.ok("bundle import ../old.tar.gz", sourceProject(s, {}, "interrupted"));
    const { child, done } = s.start([KERYX, "bundle", "import", "../new.tar.gz"], { cwd });
    // Without a pause, since the renames take about a millisecond.
    const giveUp = Date.now() + 30_000;
    while (Deno.readTextFileSync(`${cwd}/.metaproject/rules/a.md`) === "old\n" && Date.now() < giveUp);
    child.kill("SIGKILL");
    await done;
    if (s.exists(`${cwd}/.metaproject/data/journal/change/journal.json`)) return;
  }
  assert.fail("Every import finished before it could be killed");
}
