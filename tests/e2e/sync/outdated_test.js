// What `outdated` says of each way in which a source can move, and that its advice works.
import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname } from "node:path";
import { skill } from "../../support/bundles.js";
import { serveGit } from "../../support/git_server.js";
import { KERYX, scratchTest } from "../../support/scratch.js";

async function outdated(s, words = "") {
  const { code, stdout } = await s.run(`outdated --json ${words}`);
  return [code, ...JSON.parse(stdout).sources.map(({ name, status }) => `${name} ${status}`)];
}

scratchTest("outdated names what has moved, and its commands bring each source up to date", async (s) => {
  const up = await serveGit(s);
  up.commit({ "rules/a.md": "# A\n", "rules/b.md": "# B\n" });
  up.git("tag v1.0.0");
  s.write("../folder/rules/c.md", "# C\n");
  await s.ok(`add ${up.url} --include rules/a.md --name branch`);
  await s.ok(`add ${up.url}#v1.0.0 --include rules/b.md --name tag`);
  await s.ok(["add", "../folder", "--name", "it's here"]);
  assert.match(await s.ok(`add ${up.url}#v1.0.0`), /^tag is up to date/);
  up.commit({ "rules/b.md": "# B, later\n" });
  up.git("tag v1.1.0");
  s.write("../folder/rules/c.md", "# C, later\n");

  const before = s.tree();
  assert.deepEqual(await outdated(s), [0, "branch branch-moved", "it's here files-changed", "tag newer-tag"]);
  assert.match(
    (await s.run("sync --upgrade tag")).stderr,
    /a later version is tagged.*#v1\.1\.0' --name tag`/,
  );
  const advice = (await s.run("outdated")).stderr.match(/keryx .*/g).join(" && ");
  assert.deepEqual(s.tree(), before);
  const env = { PATH: `${dirname(KERYX)}:${s.env.PATH}` };
  assert.equal((await s.start(["sh", "-c", advice], { env }).done).code, 0);
  assert.deepEqual(await outdated(s, "--offline"), [0, "branch current", "it's here current", "tag current"]);

  const upgraded = s.tree();
  up.git("commit -q --amend -m other");
  up.git("tag -f v1.1.0");
  fs.rmSync(s.path("../folder"), { recursive: true });
  const faults = ["branch history-rewritten", "it's here source-unreachable", "tag tag-moved"];
  assert.deepEqual(await outdated(s), [1, ...faults]);
  const { stderr } = await s.refused("sync --upgrade", "history-rewritten");
  assert.deepEqual(stderr.match(/--name \w+/g), ["--name branch", "--name tag"]);
  assert.deepEqual(s.tree(), upgraded);

  up.requests.length = 0;
  await s.refused("outdated nonesuch", "source-not-pinned");
  const lock = ".metaproject/keryx.lock.json";
  s.write(lock, s.read(lock).replace('"rules/a.md": {', '"../a.md": {'));
  await s.refused("outdated", "path-escape");
  assert.deepEqual(up.requests, []);
});

scratchTest(
  "a forge's page of a skill adds that skill, and a later archive replaces its source",
  async (s) => {
    const up = await serveGit(s);
    const script = { text: "#!/bin/sh\n", mode: 0o755 };
    up.commit({ "ops/a/SKILL.md": skill("a"), "ops/a/run.sh": script, "ops/b/SKILL.md": skill("b") });
    s.write(`${s.home}/.gitconfig`, `[url "${up.origin}/"]\ninsteadOf = https://github.com/acme/\n`);
    for (
      const page of [
        "github.com/acme/skills/tree/main/ops/a",
        "https://github.com/acme/skills/blob/main/ops/a/SKILL.md?plain=1",
      ]
    ) {
      assert.match(await s.ok(["add", page, "--dry-run"]), /: 1 skill\n/, page);
    }
    assert.match(await s.ok("add https://github.com/acme/skills/tree/main/ops/a"), /: 1 skill\n/);
    fs.rmSync(s.path(".metaproject/skills/a"), { recursive: true });
    assert.doesNotMatch(await s.ok("sync --upgrade"), /now ships/, "a restored file is nothing new");
    await s.refused("add acme/skills/ops/a", "keryx add acme/skills --include ops/a");
    await s.ok("remove skills");

    up.git("tag v1.0");
    up.commit({ "ops/b": null });
    up.git("tag v1.1");
    await s.ok(["add", up.archiveUrl("v1.0.zip")]);
    assert.match(await s.ok(["add", up.archiveUrl("v1.1.zip")]), /Moved skills .*\n +removed +skills\/b/);
  },
);
