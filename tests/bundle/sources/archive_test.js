import assert from "node:assert/strict";
import fs from "node:fs";
import * as fc from "fast-check";
import { gzipSync, zipSync } from "fflate";
import { packTar } from "modern-tar";
import { readSourceArchive } from "../../../src/bundle/sources/archive.ts";
import { recordOwnFolder } from "../../../src/bundle/sources/own_folders.ts";
import { packSnapshot, readSnapshot } from "../../../src/bundle/sources/snapshot.ts";
import { serveGit } from "../../support/git_server.js";
import { scratchTest } from "../../support/scratch.js";
import { fetchHost, fetchText } from "./support.js";

const bytes = (text) => new TextEncoder().encode(text);
const zip = (...paths) => zipSync(Object.fromEntries(paths.map((path) => [path, bytes("x")])));

scratchTest(
  "a tar.gz, a zip and a folder of the same files have one pin, and a change is named",
  async (s) => {
    const up = await serveGit(s);
    fs.symlinkSync("/etc/hostname", `${up.dir}/link`);
    const long = `${"long/".repeat(30)}é.md`;
    up.commit({ "a/SKILL.md": "one", "a/run.sh": { text: "run", mode: 0o755 }, [long]: "" });
    const texts = [up.archiveUrl(), up.archiveUrl("main.zip"), up.dir];
    const fetched = await Promise.all(texts.map((text) => fetchText(s, text)));
    const { pin } = fetched[0];
    for (const one of fetched) {
      assert.deepEqual([one.pin, one.texts], [pin, { "a/SKILL.md": "one", "a/run.sh": "run", [long]: "" }]);
      assert.deepEqual(one.files.map(({ executable }) => executable), [false, true, false]);
      assert.deepEqual(one.skipped, [{ path: "link", reason: "is a symbolic link" }]);
    }
    up.commit({ "a/run.sh": "run" });
    for (const text of texts) {
      assert.deepEqual(
        (await fetchText(s, text, { pin })).pin,
        pin,
        "from the cache",
      );
    }
    fs.rmSync(`${s.home}/.keryx/cache`, { recursive: true });
    for (const text of texts) {
      await assert.rejects(fetchText(s, text, { pin }), { reason: "source-changed" });
      recordOwnFolder(fetchHost(s), fetched[texts.indexOf(text)].source);
      assert.notDeepEqual((await fetchText(s, text, { pin, upgrade: true })).pin, pin);
    }
  },
);

scratchTest("a folder whose line ends git has converted still has its pin", async (s) => {
  for (const [pinned, found] of [["a\n", "a\r\n"], ["a\r\n", "a\n"]]) {
    s.write("vendor/image", "\0\r\n\n");
    s.write("vendor/text", pinned);
    const { pin } = await fetchText(s, "./vendor");
    s.write("vendor/text", found);
    for (const upgrade of [false, true]) {
      fs.rmSync(`${s.home}/.keryx/cache`, { recursive: true });
      const fetched = await fetchText(s, "./vendor", { pin, upgrade });
      assert.deepEqual([fetched.pin, fetched.texts.text], [pin, pinned]);
    }
  }
});

scratchTest("a download stays on its host, and each bad answer is named", async (s) => {
  const other = await serveGit(s);
  const redirect = (location) => (response) => response.writeHead(302, { location }).end();
  const answers = {
    "/moved.zip": redirect("/good.zip"),
    "/good.zip": (response) => response.end(zip("top/a")),
    "/away.zip": redirect(`${other.origin}/a.zip?token=hunter2`),
    "/loop.zip": redirect("/loop.zip"),
    "/page.zip": (response) => response.end("<html>"),
    "/cut.zip": (response) => response.end(zip("a").subarray(0, 40)),
    "/cut.tgz": (response) => response.end(gzipSync(bytes("not a tar".repeat(99)))),
    "/huge.zip": (response) => response.writeHead(200, { "content-length": 1 << 30 }).write("PK"),
    "/private.zip": (response, { headers, url }) =>
      headers.authorization === `Basic ${btoa("me:hunter2")}` || url.endsWith("?token=hunter2")
        ? response.end(zip("a"))
        : response.writeHead(401).end(),
  };
  const intercept = (request, response) => (answers[request.url.split("?")[0]](response, request), true);
  const { origin, stop } = await serveGit(s, { intercept });
  const secret = [
    `${origin.replace("//", "//me:hunter2@")}/private.zip`,
    `${origin}/private.zip?token=hunter2`,
  ];
  for (const url of [`${origin}/moved.zip`, ...secret]) {
    assert.deepEqual((await fetchText(s, url)).texts, { a: "x" });
  }
  const reasons = {
    "source-redirected": ["away.zip"],
    "source-unreachable": ["loop.zip", "private.zip?token=hunter3"],
    "archive-invalid": ["page.zip", "cut.zip", "cut.tgz"],
    "source-too-large": ["huge.zip"],
  };
  const message = /^(?!.*hunter)/;
  for (const [reason, names] of Object.entries(reasons)) {
    for (const name of names) {
      await assert.rejects(fetchText(s, `${origin}/${name}`), { reason, message }, name);
    }
  }
  assert.deepEqual(other.requests, []);
  stop();
  for (const url of secret) {
    await assert.rejects(fetchText(s, url), { reason: "source-unreachable", message });
  }
});

scratchTest("a download that stalls after its first bytes is given up on", async (s) => {
  const { origin } = await serveGit(s, { intercept: (_, response) => (response.write("PK"), true) });
  s.env.KERYX_FETCH_TIMEOUT = "0.5";
  await assert.rejects(fetchText(s, `${origin}/a.zip`), {
    reason: "source-unreachable",
    message: /within 0.5 s/,
  });
});

Deno.test("only a wrapping folder is taken off, and an escaping path is refused", async () => {
  const paths = async (archive) => (await readSourceArchive(archive, "a.zip")).map(({ path }) => path);
  assert.deepEqual(await paths(zip("top/rules/a.md", "__MACOSX/._top")), ["rules/a.md"]);
  assert.deepEqual(await paths(zip("rules/a.md", "rules/b.md")), ["rules/a.md", "rules/b.md"]);
  const tar = async (name) => gzipSync(await packTar([{ header: { name, size: 1 }, body: "x" }]));
  assert.deepEqual(await paths(await tar("./top/a.md")), ["a.md"]);
  for (const name of ["../a", "/a", "top/../../a"]) {
    for (const archive of [zip(name), await tar(name)]) {
      await assert.rejects(paths(archive), { reason: "path-escape" });
    }
  }
});

Deno.test("a snapshot reads back whole, and a changed byte never changes what is read", async () => {
  const file = fc.record({
    path: fc.stringMatching(/^[a-z é]{1,8}$/),
    bytes: fc.uint8Array(),
    executable: fc.boolean(),
  });
  const files = fc.uniqueArray(file, { selector: ({ path }) => path });
  const property = fc.asyncProperty(
    files,
    fc.nat(),
    fc.integer({ min: 1, max: 255 }),
    async (files, at, flip) => {
      const { id, snapshot } = await packSnapshot(files);
      const whole = await readSnapshot(snapshot.slice(), id, "x");
      assert.deepEqual(
        whole.files,
        files.map((file) => ({ ...file })).sort((a, b) => a.path < b.path ? -1 : 1),
      );
      assert.equal(await readSnapshot(snapshot.slice(0, at % (snapshot.length - 1)), id, "x"), undefined);
      snapshot[at % snapshot.length] ^= flip;
      assert.deepEqual(await readSnapshot(snapshot, id, "x") ?? whole, whole);
    },
  );
  await fc.assert(property, { seed: 17, numRuns: 200 });
});
