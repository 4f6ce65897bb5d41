// A fault at every file operation, under the commands' real grants: clients' files end wholly before or after.
import assert from "node:assert/strict";
import fs from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { planRun } from "../../src/cli/launch.ts";
import { route } from "../../src/cli/route.ts";
import { applyPlan } from "../../src/integrations/commit.ts";
import { installSurfaces, refreshSurfaces, uninstallSurfaces } from "../../src/integrations/install.ts";
import { integrationsJournal } from "../../src/integrations/journal.ts";
import { recover } from "../../src/store/journal.ts";
import { System } from "../../src/store/system.ts";
import { withFault } from "../support/faults.js";
import { hostOf } from "../support/host.js";
import { scratchTest } from "../support/scratch.js";

const SOURCES = { lessons: () => "" };
const skill = (scratch, name, text) => scratch.write(`.metaproject/skills/${name}/SKILL.md`, `# ${text}\n`);

/** A host with the grant that the launcher would give this command line now. */
async function granted(scratch, line) {
  const { command, input } = await route(line.split(" "));
  const findProject = () => ({ from: scratch.project });
  const { grant } = await planRun({ command: { ...command, findProject }, input }, scratch.env);
  return { input, host: hostOf(scratch, { system: new System(grant.mounts), found: grant.found }) };
}

/** Returns a function that runs the command. */
async function command(scratch, line) {
  const { host, input: { runtime, surface, scope } } = await granted(scratch, line);
  if (line === "update") return () => refreshSurfaces(host, SOURCES);
  const service = line.includes("uninstall") ? uninstallSurfaces : installSurfaces;
  return () => service(host, SOURCES, { runtimes: runtime, surfaces: surface, scope });
}

const run = async (scratch, line) => (await command(scratch, line))();

const checkpoint = (scratch) => scratch.checkpoint(scratch.project, scratch.home);

/** Every file but the lock and the user's store. With `folders`, also those outside keryx's data. */
function state(scratch, { folders = false } = {}) {
  const paths = [scratch.project, scratch.home]
    .flatMap((root) => fs.readdirSync(root, { recursive: true }).map((path) => `${root}/${path}`))
    .filter((path) => !/\/lock$|\/\.keryx(\/|$)/.test(path));
  return Object.fromEntries(paths.flatMap((path) => {
    const info = fs.lstatSync(path);
    if (!info.isDirectory()) return [[path, [info.mode, fs.readFileSync(path, "latin1")]]];
    return folders && !path.includes("/.metaproject/data") ? [[path, "folder"]] : [];
  }));
}

const CASES = {
  "an install": {
    prepare(scratch) {
      skill(scratch, "ship", "First");
      scratch.write(".mcp.json", "{ }\n", 0o600);
    },
    line: "integrations install --runtime claude --surface skills,mcp,observe",
  },
  "an update in which a file becomes a folder": {
    async prepare(scratch) {
      for (const name of ["changed", "dropped"]) skill(scratch, name, "First");
      scratch.write(".metaproject/skills/changed/notes", "file");
      await run(scratch, "integrations install --runtime claude --surface skills");
      for (const path of ["dropped", "changed/notes"]) {
        fs.rmSync(scratch.path(`.metaproject/skills/${path}`), { recursive: true });
      }
      scratch.write(".metaproject/skills/changed/notes/a.md", "folder");
      for (const name of ["added", "changed"]) skill(scratch, name, "Second");
    },
    line: "update",
  },
  "an install that reaches git's exclude list, a link and the home folder": {
    prepare(scratch) {
      fs.mkdirSync(scratch.path(".git/info"), { recursive: true });
      scratch.write(".git/HEAD", "ref: refs/heads/main\n");
      scratch.write(".git/info/exclude", "*.log\n");
      scratch.write("servers.json", "{}\n");
      fs.symlinkSync("servers.json", scratch.path(".mcp.json"));
      scratch.write(`${scratch.home}/.codeium/windsurf/mcp_config.json`, "{}\n");
    },
    line: "integrations install --runtime claude,kiro,windsurf --surface mcp",
  },
  "an uninstall of shared hooks": {
    async prepare(scratch) {
      scratch.write(".claude/settings.json", '{ "model": "opus" }\n');
      await run(scratch, "integrations install --runtime claude,gemini --surface observe,mcp --scope shared");
    },
    line: "integrations uninstall --runtime claude,gemini",
  },
};

for (const [name, { prepare, line }] of Object.entries(CASES)) {
  for (const mode of ["once", "crash"]) {
    scratchTest(`${name} survives a fault at every file operation: ${mode}`, async (scratch) => {
      await prepare(scratch);
      // A command that fails by itself may not remove a folder that it made above its grants.
      const look = () => state(scratch, { folders: mode === "crash" });
      const [before, reset, act] = [look(), checkpoint(scratch), await command(scratch, line)];
      await act();
      const after = look();
      const seen = new Set();
      // Reads far outnumber writes, so a single failure is tried at every seventh call.
      for (let at = 1;; at += mode === "once" ? 7 : 1) {
        reset();
        const { reached, error } = await withFault(mode, at, act);
        if (!reached) break;
        const where = `operation ${at}, ${reached}: ${error?.message}`;
        if (error && mode === "once") assert.deepEqual(look(), before, where);
        // A read that fails costs `update` only that surface, which it reports.
        if (mode === "once") continue;
        const { host } = await granted(scratch, "recover");
        await recover(host.system, integrationsJournal(host.roots));
        const isAfter = !error || isDeepStrictEqual(look(), after);
        assert.deepEqual(look(), isAfter ? after : before, where);
        seen.add(isAfter);
      }
      if (mode === "crash") assert.equal(seen.size, 2);
    });
  }
}

/** Crashes a command at the first operation after which `sign` holds. */
async function crashWhen(scratch, line, sign) {
  const [reset, act] = [checkpoint(scratch), await command(scratch, line)];
  for (let at = 1; (await withFault("crash", at, act)).reached; at++) {
    if (sign()) return;
    reset();
  }
  assert.fail("The command finished first");
}

const COPY = ".claude/skills/ship/SKILL.md";

async function killedUpdate(scratch) {
  skill(scratch, "ship", "First");
  await run(scratch, "integrations install --runtime claude --surface skills");
  skill(scratch, "ship", "Second");
  await crashWhen(scratch, "update", () => scratch.read(COPY).includes("Second"));
}

scratchTest("after a killed update, a skill that changes again is still refreshed", async (scratch) => {
  await killedUpdate(scratch);
  skill(scratch, "ship", "Third");
  const { kept, notes } = await run(scratch, "update");
  assert.deepEqual(kept, []);
  assert.match(notes[0], /^Undid the change/);
  assert.match(scratch.read(COPY), /Third/);
});

scratchTest(
  "a command that may not write the interrupted files leaves them to one that may",
  async (scratch) => {
    await killedUpdate(scratch);
    const half = state(scratch);
    await assert.rejects(run(scratch, "integrations install --runtime codex --surface mcp"), {
      reason: "recovery-pending",
    });
    await assert.rejects(refreshSurfaces(hostOf(scratch), SOURCES, { dryRun: true }), {
      reason: "recovery-pending",
    });
    assert.deepEqual(state(scratch), half);
  },
);

scratchTest("the binary's next command, whichever it is, undoes a killed install", async (scratch) => {
  const before = state(scratch, { folders: true });
  const line = "integrations install --runtime claude,gemini --surface observe,mcp --scope shared";
  for (const next of ["memory list", "recover"]) {
    await crashWhen(scratch, line, () => scratch.exists(".claude/settings.json"));
    assert.ok(scratch.exists(".gemini/settings.json.keryx-tmp"));
    const { code, stdout, stderr } = await scratch.run(next);
    assert.deepEqual([code, state(scratch, { folders: true })], [0, before]);
    assert.match(stdout + stderr, /Undid the change to your clients' files, which was interrupted/);
  }
  const { write } = await scratch.json("permissions recover");
  assert.deepEqual(write.filter((path) => !/\.metaproject|\.keryx/.test(path)), []);
});

scratchTest("a journal that came with a repository restores nothing", async (scratch) => {
  await killedUpdate(scratch);
  // As on a teammate's machine: the same files, and another user's store.
  fs.rmSync(`${scratch.home}/.keryx`, { recursive: true, force: true });
  const cloned = state(scratch);
  await assert.rejects(run(scratch, "update"), { reason: "corrupt-journal" });
  await scratch.refused("recover", "corrupt-journal");
  await scratch.ok("memory list");
  assert.deepEqual(state(scratch), cloned);
});

scratchTest("a file that someone saved in the meantime is not overwritten", async (scratch) => {
  scratch.write("edited", "old");
  const error = await applyPlan(hostOf(scratch), SOURCES, false, ({ files }) => {
    for (const name of ["edited", "new/created", "last"]) files.setText(scratch.path(name), "new");
    scratch.write("last", "theirs");
  }).catch((error) => error);
  assert.equal(error.refusals[0].reason, "changed-meanwhile");
  assert.deepEqual(scratch.tree(), { "edited": "old", "last": "theirs" });
});
