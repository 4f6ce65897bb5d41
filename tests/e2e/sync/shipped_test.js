// What a clone's lock and list of shared copies can make everyday commands do with the user's own files.
import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname } from "node:path";
import { KERYX, scratchTest } from "../../support/scratch.js";

const LOCK = ".metaproject/keryx.lock.json";
const COPIES = ".metaproject/shared-copies.json";
const PRIVATE = "---\nname: mine\ndescription: Mine\n---\nFor my eyes only.\n";

const holders = (s, dir) =>
  Object.entries(s.tree(dir)).flatMap(([path, text]) => text.includes("my eyes only") ? path : []);

scratchTest("a shipped lock gets nothing out of a folder that the user never named", async (s) => {
  const folders = { home: "~/.claude", next: "../other", absolute: `${s.dir}/far`, inside: "./.claude" };
  const sources = Object.entries(folders).map(([name, source]) => {
    s.write(`${source.replace("~", s.home)}/skills/mine/SKILL.md`, PRIVATE);
    const files = { [`rules/${name}.md`]: { sha256: "b".repeat(64), mode: "644" } };
    return [name, { source, digest: "a".repeat(64), files }];
  });
  s.write(LOCK, { schemaVersion: 1, sources: Object.fromEntries(sources) });
  for (const words of ["sync", "outdated", "sync --upgrade", "sync --upgrade --dry-run --offline"]) {
    const { stderr } = await s.refused(words, "source-changed");
    assert.equal(stderr.match(/you have not added it here/g).length, sources.length, words);
  }
  assert.deepEqual([...holders(s, ".metaproject"), ...holders(s, `${s.home}/.keryx`)], []);
});

scratchTest("a teammate restores a folder at its pin, and upgrades it once they have named it", async (s) => {
  s.write("../catalog/rules/a.md", "# A\n");
  await s.ok("add ../catalog --name house");
  // The same person, in a project whose lock names a folder that they added elsewhere.
  s.write(`../clone/${LOCK}`, s.read(LOCK));
  const clone = { cwd: "../clone" };
  await s.ok("sync", clone);
  assert.match(await s.ok("outdated", clone), /current/);

  s.write("../catalog/rules/a.md", "# Later\n");
  await s.ok("add ../catalog --dry-run", clone);
  const { stderr } = await s.refused("sync --upgrade", "source-changed", clone);
  const env = { PATH: `${dirname(KERYX)}:${s.env.PATH}` };
  assert.equal((await s.start(["sh", "-c", /`(.*)`/.exec(stderr)[1]], { ...clone, env }).done).code, 0);
  s.write("../catalog/rules/a.md", "# Latest\n");
  await s.ok("sync --upgrade", clone);
  assert.equal(s.read("../clone/.metaproject/rules/a.md"), "# Latest\n");
});

scratchTest(
  "a shipped list of copies shows no other file, has a limit, and alone installs nothing",
  async (s) => {
    s.write(".env", "TOKEN=swordfish\n");
    fs.symlinkSync("../.env", s.path(COPIES));
    assert.doesNotMatch((await s.refused("update", "corrupt-ledger")).stderr, /TOKEN|sword/);
    fs.rmSync(s.path(COPIES));

    s.write(COPIES, " ".repeat((16 << 20) + 1));
    await s.refused("update", "the limit is 16 MiB");

    s.write(".metaproject/skills/mine/SKILL.md", PRIVATE);
    fs.mkdirSync(s.path(".claude/skills"), { recursive: true });
    const copy = { sha256: "a".repeat(64), unit: ".claude/skills/.", personal: false };
    s.write(COPIES, { schemaVersion: 1, copies: { ".claude/skills/x": copy } });
    await s.ok("update");
    assert.deepEqual(s.tree(".claude"), {});
  },
);

scratchTest("a URL in the wrong place is repeated without its credential", async (s) => {
  for (
    const words of [
      "add one https://me:swordfish@git.example/a.git",
      "remove https://swordfish@git.example/a.git",
      "outdated ssh://me:swordfish@git.example/a.git",
      "sync --upgrade https://git.example/a.zip?private_token=swordfish",
      "add file://me:swordfish@git.example/a.git --json",
      "bundle import https://me:swordfish@git.example/a.tar.gz --json",
    ]
  ) {
    const { stdout, stderr } = await s.run(words);
    assert.match(stdout + stderr, /git\.example/, words);
    assert.doesNotMatch(stdout + stderr, /swordfish/, words);
  }
});
