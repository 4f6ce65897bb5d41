// The installed command lines, in the shells that clients really use.
import assert from "node:assert/strict";
import fs from "node:fs";
import { dirname, join } from "node:path";
import { DIST } from "../../../scripts/paths.ts";
import { runGemini } from "../../support/clients/gemini.js";
import { seedAccepted } from "../../support/lessons.js";
import { findPowerShell, REAL_CLIENT } from "../../support/programs.js";
import { scratchTest } from "../../support/scratch.js";
import { failedChecks, install, readJson, uninstall, withKeryxOnPath } from "./support.js";

const CLAUDE = ".claude/settings.local.json";
const FILES = [".claude/settings.json", ".codex/hooks.json", ".gemini/settings.json"];
const BINARY = ["a compiled binary"];
const PAYLOAD = JSON.stringify({ hook_event_name: "SessionStart", session_id: "one" });

const startHooks = (s, file) => readJson(s, file).hooks.SessionStart.flatMap(({ hooks }) => hooks);

const SHELLS = {
  sh: { needs: [], argv: ({ command }) => ["/bin/sh", "-c", command] },
  PowerShell: {
    needs: ["pwsh"],
    argv: async ({ command, commandWindows = command }) => [
      await findPowerShell(),
      ...["-NoProfile", "-NonInteractive", "-Command", commandWindows],
    ],
  },
};
const QUIET = { POWERSHELL_TELEMETRY_OPTOUT: "1", POWERSHELL_UPDATECHECK: "Off" };

function placeBinary(s, path) {
  const binary = join(s.dir, path);
  fs.mkdirSync(dirname(binary), { recursive: true });
  fs.copyFileSync(join(DIST, "keryx"), binary);
  return binary;
}

async function installWith(s, program, runtime, surface, options) {
  const words = `integrations install --runtime ${runtime} --surface ${surface}`.split(" ");
  const { code, stderr } = await s.start([...[program].flat(), ...words], options).done;
  assert.equal(code, 0, stderr);
}

for (const [shell, { needs, argv }] of Object.entries(SHELLS)) {
  const run = async (s, hook, env) =>
    s.start(await argv(hook), { stdin: PAYLOAD, env: { ...QUIET, CLAUDE_PROJECT_DIR: s.project, ...env } })
      .done;

  scratchTest(`${shell} runs a local hook from any folder, and goes on once it is gone`, async (s) => {
    const { action } = seedAccepted(s);
    const binary = placeBinary(s, `O'Neil’s "tools" (x86) $HOME & \`é\`; #1/keryx`);
    await installWith(s, binary, "gemini", "observe,lessons");
    const [observe, lessons] = startHooks(s, FILES[2]);
    assert.deepEqual(await run(s, observe), { code: 0, stdout: "", stderr: "" });
    assert.equal((await s.json("learn observe")).lines, 1);
    assert.ok(
      JSON.parse((await run(s, lessons)).stdout).hookSpecificOutput.additionalContext.includes(action),
    );
    fs.rmSync(binary);
    const { code, stdout } = await run(s, observe);
    assert.deepEqual([code, stdout], [0, ""]);
  }, { needs: [...needs, ...BINARY] });

  scratchTest(`${shell} runs every client's shared hooks, in silence where keryx is missing`, async (s) => {
    const { action } = seedAccepted(s);
    await install(s, "claude,codex,gemini", "observe,lessons", "--scope shared");
    const { env } = withKeryxOnPath(s);
    const silence = { code: 0, stdout: "", stderr: "" };
    for (const file of FILES) {
      const [observe, lessons] = startHooks(s, file);
      assert.deepEqual(await run(s, observe, { PATH: "/usr/bin:/bin" }), silence);
      const { stdout, stderr } = await run(s, lessons, env);
      assert.ok(JSON.parse(stdout).hookSpecificOutput.additionalContext.includes(action) && !stderr, stderr);
    }
    const [observe, lessons] = startHooks(s, FILES[0]);
    assert.deepEqual(await run(s, observe, env), silence);
    assert.equal((await s.json("learn observe")).lines, 1);
    await install(s, "claude", "lessons", "--scope local");
    assert.deepEqual(await run(s, lessons, env), silence);
    s.write(`${s.dir}/bin/keryx`, "#!/bin/sh\nexit 2\n");
    assert.deepEqual(await run(s, observe, env), silence);
  }, { needs });
}

scratchTest("Gemini CLI still answers once the binary is gone", async (s) => {
  const binary = placeBinary(s, "gone/keryx");
  await installWith(s, binary, "gemini", "observe,lessons");
  fs.rmSync(binary);
  const steps = [{ tool: "run_shell_command", input: { command: "touch ran" } }];
  const { received } = await runGemini(s, { steps });
  assert.ok(s.exists("ran"));
  assert.ok(!received.includes(binary));
}, { needs: [...REAL_CLIENT, ...BINARY] });

scratchTest("hooks and servers hold a package manager's link, and outlast its upgrade", async (s) => {
  const binary = placeBinary(s, "Cellar/keryx/1.0.0/bin/keryx");
  const link = join(s.dir, "brew/keryx");
  fs.mkdirSync(dirname(link));
  fs.symlinkSync(binary, link);
  const held =
    () => [startHooks(s, CLAUDE)[0].command.split(" ")[0], readJson(s, ".mcp.json").mcpServers.keryx.command];
  const other = withKeryxOnPath(s).env.PATH;
  const onPath = { env: { PATH: `${dirname(binary)}:${other}:${dirname(link)}` } };
  const cases = [
    ["another keryx on PATH is not taken", binary, { env: { PATH: other } }, binary],
    ["a link that the shell started", link, { env: { _: link } }, link],
    ["a link anywhere on PATH", binary, onPath, link],
  ];
  for (const [name, program, options, want] of cases) {
    await installWith(s, program, "claude", "observe,mcp", options);
    assert.deepEqual(held(), [want, want], name);
  }
  fs.renameSync(join(s.dir, "Cellar/keryx/1.0.0"), join(s.dir, "Cellar/keryx/1.1.0"));
  fs.rmSync(link);
  fs.symlinkSync(binary.replace("1.0.0", "1.1.0"), link);
  const { stdout } = await s.start([link, "integrations", "doctor", "--json"], onPath).done;
  assert.deepEqual(JSON.parse(stdout).findings, []);
}, { needs: BINARY });

/** As keryx 1.0.0 wrote them. */
const OLD_LINES = {
  local: (words) => `'/opt/old keryx' ${words}`,
  shared: (words) =>
    `if command -v keryx >/dev/null${
      words === "learn context --hook claude"
        ? ` && ! grep -qs '${words}' "$CLAUDE_PROJECT_DIR/.claude/settings.local.json"`
        : ""
    }; then keryx ${words}; fi`,
};

for (const [scope, oldLine] of Object.entries(OLD_LINES)) {
  scratchTest(`the ${scope} hooks of 1.0.0 are updated, and removed`, async (s) => {
    const options = withKeryxOnPath(s);
    await install(s, "claude,codex,gemini", "observe,lessons", `--scope ${scope}`);
    const files = [CLAUDE, ...FILES].filter((file) => s.exists(file));
    const read = () => files.map((file) => readJson(s, file));
    const current = read();
    const age = () => {
      for (const file of [...files, ".metaproject/data/integrations/installed.json"]) {
        const aged = (key, value) =>
          key === "command"
            ? oldLine(/learn \w+ --hook \w+/.exec(value)[0])
            : key === "commandWindows"
            ? undefined
            : value;
        s.write(file, JSON.parse(s.read(file), aged));
      }
    };
    age();
    assert.deepEqual(
      new Set(await failedChecks(s, options)),
      new Set([scope === "local" ? "moved-binary" : "stale-surface"]),
    );
    assert.match((await s.json("update")).notes.join(), /run \/hooks in Codex/);
    assert.deepEqual(read(), current);
    assert.deepEqual(await failedChecks(s, options), []);
    age();
    await uninstall(s, "all");
    assert.deepEqual(files.filter((file) => s.exists(file)), []);
  });
}

scratchTest("a hook that becomes local loses its shared line for Windows", async (s) => {
  await install(s, "codex", "lessons", "--scope shared");
  await install(s, "codex", "lessons", "--scope local");
  assert.deepEqual(Object.keys(startHooks(s, FILES[1])[0]), ["type", "command", "timeout"]);
});
