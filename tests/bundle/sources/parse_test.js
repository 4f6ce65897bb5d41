import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseSource, resolveLocal } from "../../../src/bundle/sources/parse.ts";
import { checkSource, describeSource, isSameSource, sourceName } from "../../../src/bundle/sources/source.ts";
import { findNewerTag } from "../../../src/bundle/sources/tags.ts";
import { hostOf } from "../../support/host.js";
import { scratchTest } from "../../support/scratch.js";

// Nothing here is fetched.
scratchTest("each way to write a source has one stored form, kind and name", (s) => {
  const { roots } = hostOf(s);
  for (
    const path of [
      "acme/local/x",
      "c#/x",
      "../next/x",
      "../home/mine/x",
      "../b.git/HEAD",
      "../b.git/objects/x",
    ]
  ) {
    s.write(path, "");
  }
  s.write("../house.tar.gz", "");
  const cases = [
    ["acme/skills", "https://github.com/acme/skills.git", "git", "skills"],
    ["acme/skills.git#release/1.x", "https://github.com/acme/skills.git#release/1.x", "git", "skills"],
    ["git.example/a/b", "https://git.example/a/b", "git", "b"],
    ["HTTPS://Git.Example/a/b/", "https://git.example/a/b", "git", "b"],
    ["https://github.com/a/b/tree/next", "https://github.com/a/b#next", "git", "b"],
    ["https://gitlab.com/a/g/b/-/blob/v1/c/SKILL.md?plain=1", "https://gitlab.com/a/g/b#v1", "git", "b"],
    [
      "https://x.example/k8s-house-v1.2.0.zip",
      "https://x.example/k8s-house-v1.2.0.zip",
      "archive",
      "k8s-house",
    ],
    ["https://git.example/zip/b.git", "https://git.example/zip/b.git", "git", "b"],
    ["https://git.example/archive/b.git", "https://git.example/archive/b.git", "git", "b"],
    ["https://me:p%40ss@git.example/b.git#v1", "https://git.example/b.git#v1", "git", "b"],
    ["https://me:pa#ss@git.example/b.git"],
    ["git@git.example:a/b.git#v1", "git@git.example:a/b.git#v1", "git", "b"],
    ["work:b", "work:b", "git", "b"],
    ["git+ssh://git@git.example:2222/a/b", "ssh://git@git.example:2222/a/b", "git", "b"],
    [
      "https://git.example/a/b/archive/refs/tags/v1.zip",
      "https://git.example/a/b/archive/refs/tags/v1.zip",
      "archive",
      "b",
    ],
    ["https://x.example/b.tgz?sha=v1&private_token=pass", "https://x.example/b.tgz?sha=v1", "archive", "b"],
    ["https://x.example/a/b/tar.gz/main", "https://x.example/a/b/tar.gz/main", "archive", "b"],
    ["acme/local", "./acme/local", "path", "local"],
    ["c#", "./c#", "path", "c#"],
    [`${s.project}/acme/`, "./acme", "path", "acme"],
    ["../next", "../next", "path", "next"],
    ["../next#main", "file://../next#main", "git", "next"],
    [`${s.dir}/next`, `${s.dir}/next`, "path", "next"],
    ["../b.git", "file://../b.git", "git", "b"],
    ["../house.tar.gz", "../house.tar.gz", "path", "house"],
    ...["~/mine", "../home/mine", `${s.home}/mine`].map((text) => [text, "~/mine", "path", "mine"]),
    [`file://${s.home}/mine`, "file://~/mine", "git", "mine"],
  ];
  for (const [text, ...want] of cases) {
    if (want.length === 0) {
      assert.throws(() => parseSource(text, roots), { reason: "invalid-source", message: /^(?!.*pa\b)/ });
      continue;
    }
    const { source } = parseSource(text, roots);
    assert.deepEqual([describeSource(source), checkSource(source), sourceName(source)], want);
    const again = parseSource(describeSource(source), roots);
    assert.deepEqual([again.source, again.privateUrl], [source, undefined]);
  }
  assert.equal(resolveLocal("~/mine", roots), `${s.home}/mine`);
  for (const text of ["nonesuch", "./a/b", "dist/house.zip", "a/b/c"]) {
    assert.throws(() => parseSource(text, roots), { reason: "input-not-found" }, text);
  }
});

scratchTest("a forge's page gives its folder, and git an address that it can use", (s) => {
  const cases = [
    ["https://github.com/a/b/tree/main/pdf/", "pdf", undefined],
    ["github.com/a/b/tree/main/pdf", "pdf", undefined],
    ["HTTPS://GitHub.com/a/b/tree/main/c%20d", "c d", undefined],
    ["https://github.com/a/b/blob/main/pdf/SKILL.md?plain=1#L3", "pdf/SKILL.md", undefined],
    ["https://github.com/a/b?tab=readme-ov-file", undefined, undefined],
    ["https://token@github.com/a/b/tree/main/pdf", "pdf", "https://token@github.com/a/b"],
    ["https://me:p$&@git.example/b.git?x=1", undefined, "https://me:p$&@git.example/b.git"],
    ["https://x.example/b.tgz?token=t", undefined, "https://x.example/b.tgz?token=t"],
  ];
  for (const [text, ...want] of cases) {
    const { folder, privateUrl } = parseSource(text, hostOf(s).roots);
    assert.deepEqual([folder, privateUrl], want, text);
  }
});

Deno.test("a later archive and another spelling of a repository are the same source", () => {
  const cases = [
    ["https://x.example/house-1.2.0.tgz", "https://x.example/house-1.10.0-rc.1.tgz", true],
    ["https://x.example/a/b/archive/v1.zip", "https://x.example/a/b/archive/v2.zip", true],
    ["https://x.example/download/v1.0/b.zip", "https://x.example/download/v1.1/b.zip", true],
    ["https://x.example/a/b", "https://x.example/a/b.git", true],
    ["https://192.0.2.1/b.zip", "https://192.0.2.2/b.zip", false],
    ["https://x.example/team-1.zip", "https://x.example/team-2.zip", false],
    ["https://x.example/b.zip?path=one", "https://x.example/b.zip?path=two", false],
    ["../python-3.11", "../python-3.12", false],
  ];
  for (const [a, b, want] of cases) assert.equal(isSameSource(a, b), want, a);
});

Deno.test("a lock's source is refused if it could be an option, a transport helper or a credential", () => {
  const refuse = (source, pin) =>
    assert.throws(
      () => checkSource(source, pin),
      { reason: "invalid-source", message: /^(?!.*hunter)/ },
      source.location,
    );
  const locations = [
    ...[
      "",
      "ext::sh -c x",
      "ext::x",
      "fd::3",
      "helper://x.example/a",
      "ftp://x.example/a",
      "--upload-pack=x",
      "a/b",
    ],
    ...[
      "-oProxyCommand=x:a",
      "ssh://-oProxyCommand=x/a",
      "ssh://a@-x/a",
      "x.example:-a",
      "file://x.example/a",
    ],
    ...["//x.example/share", "http://x.example/a", "git://x.example/a", "http://127.0.0.1.x.example/a"],
    ...["https://x.example/a\n", "https://x.example\\@y.example/a", "https://hunter@x.example/a"],
    ...["https://x.example/a.zip?token=hunter", "ssh://me:hunter@x.example/a", "me:hunter@x.example:a"],
  ];
  for (const location of locations) refuse({ location });
  refuse({ location: `https://x.example/${"a:".repeat(1 << 20)}` });
  const location = "https://x.example/a";
  for (const ref of ["", "--upload-pack=x", "-x", "+x", "a:b", "a b", "a..b", "a^", "*", "@{1}", "a\n"]) {
    refuse({ location, ref });
  }
  refuse({ location: `${location}.zip`, ref: "main" });
  for (const pin of [{}, { commit: "--all" }, { commit: "../x" }, { digest: "0".repeat(64) }]) {
    refuse({ location }, pin);
  }
});

scratchTest("no password is stored or shown, whatever the URL around it", async (s) => {
  const { roots } = hostOf(s);
  const noise = fc.string({ unit: fc.constantFrom(..."a1:/@#?%.-' "), maxLength: 4 });
  const property = fc.property(
    fc.constantFrom("https", "http", "ssh", "git"),
    noise,
    noise,
    (scheme, before, after) => {
      let shown;
      try {
        shown = describeSource(
          parseSource(`${scheme}://me:x${before}hunter${after}@x.example/a`, roots).source,
        );
      } catch (error) {
        assert.equal(error.reason, "invalid-source");
        shown = error.message;
      }
      assert.doesNotMatch(shown, /hunter/);
    },
  );
  await fc.assert(property, { seed: 17, numRuns: 2000 });
});

Deno.test("a newer tag is a later release that is written the same way", () => {
  const tags = [
    "v1",
    "v1.9.0",
    "v1.10.0",
    "v2.0.0-rc.1",
    "3.0.0",
    "ci-v1.0.0",
    "ci-v1.1.0",
    "k8s-1.2",
    "k8s-1.10",
  ];
  const newer = {
    "v1.9.0": "v1.10.0",
    "v1.10.0-beta.2": "v1.10.0",
    "ci-v1.0.0": "ci-v1.1.0",
    "k8s-1.2": "k8s-1.10",
    "2.9.9": "3.0.0",
  };
  for (const tag of [...Object.keys(newer), "v1", "v1.10.0", "v2.0.0-rc.1", "stable"]) {
    assert.equal(findNewerTag(tag, tags), newer[tag], tag);
  }
});
