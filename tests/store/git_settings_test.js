// Each case asks git itself.
import * as fc from "fast-check";
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { findGitSetting } from "../../src/store/git_settings.ts";
import { findRoots } from "../../src/store/roots.ts";
import { scratchTest } from "../support/scratch.js";

function askBoth(s, { cwd = ".", env: more = {} } = {}) {
  const env = { ...s.env, GIT_CONFIG_SYSTEM: s.path("../system"), ...more };
  const { status, stdout } = spawnSync("git", ["config", "user.email"], {
    cwd: s.path(cwd),
    env,
    encoding: "utf8",
  });
  const roots = findRoots(s.path(cwd), (name) => env[name]);
  return { status, git: stdout.slice(0, -1), keryx: findGitSetting("user.email", roots, env) ?? "" };
}

function expectEmail(s, want, options) {
  const { git, keryx } = askBoth(s, options);
  assert.deepEqual({ git, keryx }, { git: want, keryx: want }, options?.name);
}

const user = (email) => `[user]\n\temail = ${email}\n`;

scratchTest("the strongest config file and its last value win", (s) => {
  s.git("init -q");
  const append = (path, text) => s.write(path, (s.exists(path) ? s.read(path) : "") + text);
  for (const path of ["../system", "../home/.config/git/config", "../home/.gitconfig"]) {
    append(path, user("first") + user(path));
    expectEmail(s, path);
  }
  expectEmail(s, "../system", { env: { GIT_CONFIG_GLOBAL: "/dev/null" } });
  expectEmail(s, "", { env: { GIT_CONFIG_GLOBAL: "/dev/null", GIT_CONFIG_NOSYSTEM: "1" } });
  fs.rmSync(s.path("../home/.gitconfig"));
  s.write("../xdg/git/config", user("xdg"));
  expectEmail(s, "xdg", { env: { XDG_CONFIG_HOME: s.path("../xdg") } });
  append(".git/config", user("local"));
  s.write(".git/config.worktree", user("worktree"));
  expectEmail(s, "local");
  s.git("config extensions.worktreeConfig true");
  expectEmail(s, "worktree");
  expectEmail(s, "env", {
    env: { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "User.Email", GIT_CONFIG_VALUE_0: "env" },
  });
});

scratchTest("includes and their conditions are followed", (s) => {
  s.git("init -q", { cwd: "." });
  s.git("commit -q --allow-empty -m first");
  s.git("checkout -qb team/topic");
  s.git("remote add origin https://example.com/team/app.git");
  s.git("worktree add -q ../home/linked");
  s.write("../home/conf/outer", "[include]\npath = inner\n");
  s.write("../home/conf/inner", user("work"));
  const conditions = [
    [`gitdir:${s.project}/`, "work"],
    [`gitdir:${s.project}`, "own"],
    [`gitdir:${s.project}/.git`, "work"],
    ["gitdir:project/", "work"],
    ["gitdir:pro[i-k]e?t/", "work"],
    ["gitdir:{project,other}/", "own"],
    ["gitdir:/*/.git", "own"],
    ["gitdir:PROJECT/", "own"],
    ["gitdir/i:PROJECT/", "work"],
    ["gitdir:~/", "own"],
    ["gitdir:~/", "own", "../home/linked"],
    ["gitdir:project/", "work", "../home/linked"],
    ["gitdir:~/mine/", "work", "../home/mine"],
    ["gitdir:./mine/", "work", "../home/mine"],
    ["onbranch:team/", "work"],
    ["onbranch:team/t*", "work"],
    ["onbranch:*", "own"],
    ["onbranch:linked", "work", "../home/linked"],
    ["hasconfig:remote.*.url:https://example.com/team/**", "work"],
    ["hasconfig:remote.*.url:https://example.com/*", "own"],
    ["unknown:x", "own"],
  ];
  s.git("init -q ../home/mine");
  for (const [name, want, cwd] of conditions) {
    s.write("../home/.gitconfig", `${user("own")}[includeIf "${name}"]\n\tpath = ~/conf/outer\n`);
    expectEmail(s, want, { cwd, name });
  }
  s.write("../home/.gitconfig", `[include]\npath = conf/inner\npath = absent\n${user("later")}`);
  expectEmail(s, "later");
  s.write("../home/.gitconfig", `${user("loop")}[include]\n${"path = .gitconfig\n".repeat(9)}`);
  assert.equal(askBoth(s).keryx, "loop");
});

scratchTest("any value that git reads is read the same", async (s) => {
  const pieces = [
    "a",
    "é",
    " ",
    '"',
    '" b "',
    "#",
    ";",
    "\\\\",
    '\\"',
    "\\t",
    "\\\n",
    "\r\n",
    "=",
    "\nEmail=",
    "\n[x]",
  ];
  const header = fc.constantFrom("[user]\n", "\ufeff[User] ", '[user "x"]\n', "; [user]\n[user]\r\n\t");
  let compared = 0;
  await fc.assert(
    fc.property(header, fc.array(fc.constantFrom(...pieces), { maxLength: 7 }), (header, value) => {
      s.write("../home/.gitconfig", `${header}email = ${value.join("")}\n`);
      const { status, git, keryx } = askBoth(s);
      if (status <= 1 && ++compared) assert.equal(keryx, git);
    }),
    { seed: 14, numRuns: 150 },
  );
  assert.ok(compared > 75);
});
