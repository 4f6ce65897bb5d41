// `deno task fixtures`: has the binary write one of every stored record, and keeps the files as this version's.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { homedir } from "node:os";
import { relative } from "node:path";
import { DIST, ROOT } from "../../scripts/paths.ts";
import { VERSION } from "../../src/version.ts";
import { Scratch } from "../support/scratch.js";
import { recordBundles, recordJournal } from "./record/bundles.js";
import { recordKnowledge } from "./record/knowledge.js";
import { recordLessons } from "./record/lessons.js";
import { recordProbe } from "./record/probe.js";
import { recordsAmong } from "./record/records.js";
import { recordSessions, recordWorkspace } from "./record/workspace.js";
import { REMOTE, saveSnapshot, STORES } from "./snapshot.js";

/** Records hold absolute paths, some under a hash. A private mount here keeps this machine's out of them. */
const PLACE = "/srv";
const BINARY = `${PLACE}/bin/keryx`;
const KEPT = /^(project|interrupted|home\/\.(keryx|gemini)|probe|replay|bundles|catalog)\//;

function enterNamespace() {
  const tagged = spawnSync("git", ["tag", "--list", `v${VERSION}`], { cwd: ROOT, encoding: "utf8" }).stdout;
  assert.ok(!tagged, `${VERSION} is released, so its fixtures stay as they are`);
  const line = `mount -t tmpfs none ${PLACE} && install -D "$0" ${BINARY} && umask 022 && exec "$@"`;
  const self = [Deno.execPath(), "run", "-A", import.meta.filename];
  return spawnSync("unshare", ["--map-root-user", "--mount", "sh", "-c", line, `${DIST}/keryx`, ...self], {
    stdio: "inherit",
    env: { ...Deno.env.toObject(), KERYX_UNDER_TEST: BINARY },
  }).status ?? 1;
}

async function record(s) {
  s.env = { PATH: `${PLACE}/bin:/usr/bin:/bin`, HOME: s.home, KERYX_ACTOR: "test@example.com" };
  // Made before keryx would make random ones, so that no file holds anything like a secret.
  s.write(".metaproject/data/learning/capture/digest.key", "0".repeat(64), 0o600);
  s.write("../home/.keryx/state/external-imports.key", "0".repeat(32), 0o600);
  s.git("init -q");
  s.git(`remote add origin ${REMOTE}`);
  await s.ok("init");
  const steps = [recordLessons, recordSessions, recordWorkspace, recordBundles, recordKnowledge];
  for (const step of [...steps, recordJournal, recordProbe]) await step(s);

  const files = Object.entries(s.tree(s.dir)).filter(([path]) => KEPT.test(path));
  for (const [path, text] of files) {
    for (const word of [ROOT, `${homedir()}/`, "PRIVATE KEY"]) assert.ok(!text.includes(word), path);
  }
  const paths = files.map(([path]) => path);
  saveSnapshot(VERSION, paths, { root: s.dir, uid: Deno.uid(), records: recordsAmong(paths) });
  console.log(`Wrote ${paths.length} files to ${relative(ROOT, STORES)}/${VERSION}`);
}

if (Deno.env.get("KERYX_UNDER_TEST") !== BINARY || !fs.existsSync(BINARY)) Deno.exit(enterNamespace());
const scratch = new Scratch(PLACE);
try {
  await record(scratch);
} finally {
  for (const child of scratch.children) child.kill("SIGKILL");
}
Deno.exit(0);
