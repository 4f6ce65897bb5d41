import assert from "node:assert/strict";
import fs from "node:fs";
import { serveGit } from "../../support/git_server.js";
import { scratchTest } from "../../support/scratch.js";
import { fetchHost, fetchText } from "./support.js";

const clearCache = (s) => fs.rmSync(`${s.home}/.keryx/cache`, { recursive: true });
const refused = (promise, reason, message = /./) => assert.rejects(promise, { reason, message });

scratchTest("a branch, a tag or a commit gives its files as they were committed", async (s) => {
  const up = await serveGit(s);
  await refused(fetchText(s, up.url), "ref-not-found", /no default branch/);
  const first = up.commit({ "a/SKILL.md": "one\r\n", "a/run é.sh": { text: "x", mode: 0o755 }, empty: "" });
  up.git("tag -a v1.9.0 -m release");
  const second = up.commit({ "a/SKILL.md": "two" });
  for (const tag of ["v1.10.0", "v2.0.0-rc.1"]) up.git(`tag ${tag}`);

  const tagged = await fetchText(s, `${up.url}#v1.9.0`);
  assert.deepEqual(tagged.texts, { "a/SKILL.md": "one\r\n", "a/run é.sh": "x", empty: "" });
  assert.deepEqual(tagged.files.map(({ executable }) => executable), [false, true, false]);
  assert.deepEqual([tagged.pin, tagged.newerTag], [{ commit: first }, "v1.10.0"]);
  const refs = [["", second], ["#main", second], [`#${first}`, first], [`#${first.slice(0, 8)}`, first]];
  for (const [ref, commit] of refs) assert.deepEqual((await fetchText(s, up.url + ref)).pin, { commit }, ref);
  assert.deepEqual((await fetchText(s, `file://${up.dir}`)).pin, { commit: second });
  await refused(fetchText(s, `${up.url}#nonesuch`), "ref-not-found");
  await refused(fetchText(s, `${up.url}#${"0".repeat(40)}`), "ref-not-found");
  await refused(fetchText(s, `${up.origin}/other.git`), "source-unreachable", /not found/);
  await refused(fetchText(s, up.url, {}, fetchHost(s, { programs: {} })), "git-not-found");
});

scratchTest("no hook, filter, attribute, link or submodule has any effect", async (s) => {
  const up = await serveGit(s);
  const commit = up.commit({
    ".gitattributes": "* filter=mark ident export-subst\nkept.md export-ignore\n",
    "kept.md": "$Id$ $Format:%H$",
    "big.png": "version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 1\n",
  });
  fs.symlinkSync("kept.md", `${up.dir}/link.md`);
  up.git("add link.md");
  up.git(`update-index --add --cacheinfo 160000,${commit},module`);
  up.git("commit -q -m more");
  s.write(`${s.home}/hooks/reference-transaction`, `#!/bin/sh\ntouch ${s.dir}/ran\n`, 0o755);
  const config = `[core]\nhooksPath = ~/hooks\n[filter "mark"]\nsmudge = touch ${s.dir}/ran\n`;
  s.write(`${s.home}/.gitconfig`, config);
  // As when keryx runs in one of the project's own git hooks.
  const env = { ...s.env, GIT_DIR: `${s.dir}/ran`, GIT_OBJECT_DIRECTORY: `${s.dir}/ran` };

  const { texts, skipped } = await fetchText(s, up.url, {}, fetchHost(s, { env }));
  assert.deepEqual(Object.keys(texts), [".gitattributes", "kept.md"]);
  assert.equal(texts["kept.md"], "$Id$ $Format:%H$");
  assert.deepEqual(skipped.map(({ path, reason }) => `${path} ${reason}`), [
    "big.png is kept in Git LFS",
    "link.md is a symbolic link",
    "module is a submodule",
  ]);
  assert.ok(!s.exists(`${s.dir}/ran`));
});

scratchTest("a pin outlasts its ref, and an upgrade names a moved tag or a rewritten history", async (s) => {
  const up = await serveGit(s);
  const base = up.commit({ file: "base" });
  const pin = { commit: up.commit({ file: "pinned" }) };
  up.git("tag v1");
  const next = up.commit({ file: "next" });
  assert.deepEqual((await fetchText(s, up.url, { pin })).texts, { file: "pinned" });
  assert.deepEqual((await fetchText(s, up.url, { pin, upgrade: true })).pin, { commit: next });

  up.git(`reset -q --hard ${base}`);
  up.commit({ file: "rewritten" });
  up.git("tag -f v1");
  const cases = [[up.url, "history-rewritten"], [`${up.url}#v1`, "tag-moved"], [
    `${up.url}#gone`,
    "ref-not-found",
  ]];
  for (const [url, reason] of cases) {
    await refused(fetchText(s, url, { pin, upgrade: true }), reason);
    clearCache(s);
    const { texts, warnings } = await fetchText(s, url, { pin });
    assert.deepEqual([texts, warnings[0].split(":")[0]], [{ file: "pinned" }, reason]);
  }
  clearCache(s);
  up.git("reflog expire --expire=now --all");
  up.git("gc -q --prune=now");
  for (const [url, reason] of cases) await refused(fetchText(s, url, { pin }), reason);
});

scratchTest("a pin far back is found, also on old and plain servers and with SHA-256", async (s) => {
  let isPlain = false;
  const intercept = ({ url }, response) => {
    const path = `${up.dir}/.git/${url.replace(/^\/skills\.git\/|\?.*/g, "")}`;
    return isPlain && (s.exists(path) ? response.end(fs.readFileSync(path)) : response.writeHead(404).end());
  };
  const up = await serveGit(s, { intercept });
  const pin = { commit: up.commit({ file: "old" }) };
  const commit = "commit refs/heads/main\ncommitter T <t@example.com> 1 +0000\ndata 0\n";
  const stdin = `${commit}from ${pin.commit}\n${commit.repeat(60)}`;
  assert.equal((await s.start(["git", "fast-import"], { cwd: up.dir, stdin }).done).code, 0);
  assert.deepEqual((await fetchText(s, up.url, { pin })).warnings, []);
  s.write(`${s.home}/.gitconfig`, "[protocol]\nversion = 0\n");
  assert.deepEqual((await fetchText(s, `${up.url}#${pin.commit}`)).pin, pin);
  up.git("repack -adq");
  isPlain = true;
  assert.deepEqual((await fetchText(s, up.url)).texts, { file: "old" });

  s.write("../wide/file", "wide");
  for (const words of ["init -q --object-format=sha256", "add .", "commit -qm one"]) {
    s.git(words, { cwd: "../wide" });
  }
  const wide = await fetchText(s, "../wide#main");
  assert.deepEqual([wide.pin.commit.length, wide.texts], [64, { file: "wide" }]);
});

scratchTest(
  "the user's helper, insteadOf, proxy and ssh command serve, and no password is kept",
  async (s) => {
    const intercept = ({ headers }, response) =>
      headers.authorization !== `Basic ${btoa("me:hunter2")}` &&
      response.writeHead(401, { "www-authenticate": "Basic" }).end();
    const up = await serveGit(s, { intercept });
    up.commit({ file: "private" });
    const withPassword = (password) => up.url.replace("//", `//me:${password}@`);
    await refused(fetchText(s, up.url), "source-unreachable", /terminal prompts disabled/);
    await refused(
      fetchText(s, withPassword("hunter3")),
      "source-unreachable",
      /^(?!.*hunter).*Authentication failed/,
    );
    assert.deepEqual((await fetchText(s, withPassword("hunter2"))).source, {
      location: up.url,
      ref: undefined,
    });
    assert.doesNotMatch(JSON.stringify(s.tree(s.home)), /hunter2/);

    s.env.MY_SECRET = "hunter2";
    s.write(
      `${s.dir}/ssh`,
      `#!/bin/sh\nfor last; do :; done\ncd ${up.dir}/.. && exec sh -c "$last"\n`,
      0o755,
    );
    s.write(
      `${s.home}/.gitconfig`,
      [
        `[credential]\nhelper = "!f() { echo username=me; echo password=$MY_SECRET; }; f"`,
        `[url "${up.origin}/"]\ninsteadOf = https://github.com/acme/`,
        `[http "http://127.0.0.1:1"]\nproxy = ${up.origin}`,
        `[core]\nsshCommand = ${s.dir}/ssh`,
      ].join("\n"),
    );
    for (
      const text of [
        "acme/skills",
        "http://127.0.0.1:1/skills.git",
        "git@localhost:skills",
        `ssh://localhost${up.dir}`,
      ]
    ) {
      assert.deepEqual((await fetchText(s, text)).texts, { file: "private" }, text);
    }
  },
);

scratchTest("a silent server is given up on, and leaves nothing in the cache", async (s) => {
  const up = await serveGit(s, { intercept: () => true });
  s.env.KERYX_FETCH_TIMEOUT = "0.2";
  for (const url of [up.url, up.archiveUrl()]) {
    await refused(fetchText(s, url), "source-unreachable", /within 0.2 s/);
  }
  assert.deepEqual(s.tree(`${s.home}/.keryx/cache`), {});
});

scratchTest("offline, a pin moves only to what is known to follow from it", async (s) => {
  const up = await serveGit(s);
  const upgrade = (commit, offline) => fetchText(s, up.url, { pin: { commit }, upgrade: true, offline });
  const first = up.commit({ file: "1" });
  await fetchText(s, up.url);
  const second = up.commit({ file: "2" });
  await refused(upgrade(second, true), "not-cached", /cannot tell/);
  await upgrade(first);
  const commit = up.commit({ file: "3" });
  await upgrade(second);
  for (const pinned of [first, second, commit]) {
    assert.deepEqual((await upgrade(pinned, true)).pin, { commit });
  }

  up.git("commit -q --amend -m rewritten");
  await fetchText(s, up.url);
  await refused(upgrade(commit, true), "not-cached", /cannot tell/);
});

scratchTest("the cache serves offline, is verified, and stays whole under two fetches", async (s) => {
  const up = await serveGit(s);
  const pin = { commit: up.commit({ file: "the content" }) };
  await refused(fetchText(s, up.url, { offline: true }), "not-cached");
  await Promise.all([fetchText(s, up.url), fetchText(s, up.url)]);
  const cached = Object.keys(s.tree(`${s.home}/.keryx/cache`)).map((path) =>
    `${s.home}/.keryx/cache/${path}`
  );
  assert.equal(cached.length, 2);
  const snapshot = cached.find((path) => path.endsWith(".snapshot"));
  fs.writeFileSync(
    snapshot,
    fs.readFileSync(snapshot, "latin1").replace("the content", "the CONTENT"),
    "latin1",
  );
  await refused(fetchText(s, up.url, { pin, offline: true }), "cache-damaged");

  const leftover = snapshot.replace(/[^/]+$/, ".git-killed");
  s.write(`${leftover}/HEAD`, "");
  fs.utimesSync(leftover, 0, 0);
  await fetchText(s, up.url, { pin });
  assert.ok(!s.exists(leftover));
  up.stop();
  for (const request of [{ pin }, {}]) {
    const { texts } = await fetchText(
      s,
      up.url,
      { ...request, offline: true },
      fetchHost(s, { programs: {} }),
    );
    assert.deepEqual(texts, { file: "the content" });
  }
  await refused(fetchText(s, up.url), "source-unreachable");
});
