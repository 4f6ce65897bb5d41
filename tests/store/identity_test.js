import * as fc from "fast-check";
import assert from "node:assert/strict";
import fs from "node:fs";
import { findRemoteUrl, parseGitConfig } from "../../src/store/git_config.ts";
import { identifyProject, normalizeRemote } from "../../src/store/identity.ts";
import { findRoots } from "../../src/store/roots.ts";
import { scratchTest } from "../support/scratch.js";

Deno.test("every spelling of one remote is one identity", async () => {
  const name = fc.stringMatching(/^[a-z][a-z0-9-]{1,10}$/);
  await fc.assert(
    fc.property(name, name, name, (host, owner, repo) => {
      const spellings = [
        `https://${host}.example/${owner}/${repo}`,
        `HTTPS://user:p@ss@${host}.Example/${owner.toUpperCase()}/${repo}.git/`,
        `ssh://git@${host}.example:2222/${owner}/${repo}.git`,
        `git@${host}.example:${owner}/${repo}.git`,
        `${host}.example:/${owner}/${repo}`,
        `git://${host}.example/${owner}/${repo}.git`,
      ];
      assert.deepEqual(
        new Set(spellings.map(normalizeRemote)),
        new Set([`${host}.example/${owner}/${repo}`]),
      );
    }),
    { seed: 1 },
  );
  assert.equal(normalizeRemote("file:///srv/repo.git"), normalizeRemote("/srv/repo/.git"));
});

Deno.test("git's config is read as people write it", () => {
  const text = '[remote "fork"]\r\n\turl = a\r\n[Remote "origin"] URL = "b c" ; why\r\n# url = d\r\n';
  assert.equal(findRemoteUrl(parseGitConfig(text)), "b c");
  assert.equal(findRemoteUrl(parseGitConfig(text.replace("origin", "other"))), "a");
});

scratchTest("worktrees share the main checkout's data and identity", (s) => {
  const rootsAt = (path, options) => findRoots(s.path(path), (name) => s.env[name], options);
  s.write("app/.metaproject/rules/a.md", "");
  s.write("src/a", "");
  s.git("init -q");
  s.git("add -A");
  s.git("commit -qm first");
  s.git("worktree add -q ../linked");
  s.git("worktree add -q nested/tree");
  for (const path of ["src", "../linked/src", "nested/tree/src"]) {
    assert.equal(rootsAt(path).data, s.path(".metaproject/data"));
    assert.equal(rootsAt(path).meta, s.path(".metaproject"));
    assert.deepEqual(identifyProject(rootsAt(path)), identifyProject(rootsAt(".")));
  }
  assert.equal(rootsAt("../linked/app").meta, s.path("../linked/app/.metaproject"));
  assert.equal(rootsAt("../linked/app").data, s.path("app/.metaproject/data"));

  assert.equal(identifyProject(rootsAt(".")).identityKind, "path-hash");
  s.git("remote add origin git@example.com:team/app.git");
  assert.equal(identifyProject(rootsAt("../linked")).identityKind, "remote-hash");

  fs.mkdirSync(s.path("vendor"));
  s.git("init -q", { cwd: "vendor" });
  assert.equal(rootsAt("vendor").project, s.project);
  assert.equal(rootsAt("vendor", { withinCheckout: true }).project, s.path("vendor"));
});
