import assert from "node:assert/strict";
import fs from "node:fs";
import { basename, join } from "node:path";
import { buildOrUseScript } from "../../../scripts/build.ts";
import { DIST } from "../../../scripts/paths.ts";
import { allCommands } from "../../../src/cli/groups.ts";
import { exampleWords } from "../../support/examples.js";
import { seedAccepted } from "../../support/lessons.js";
import { KERYX, scratchTest } from "../../support/scratch.js";
import { attempt } from "./attempts.js";

const KINDS = ["read", "write", "net", "run", "env", "escalate"];
const all = (outcome) => Object.fromEntries(KINDS.map((kind) => [kind, outcome]));

/** keryx's real launcher and grants, with every command's body replaced by attempts to get out. */
async function buildProbe(s, targets) {
  const probe = join(s.dir, "probe.js");
  s.write(
    probe,
    `import { attempt, attemptAtOnce, notGranted } from ${
      JSON.stringify(join(import.meta.dirname, "attempts.js"))
    };
    const report = async (grant) => console.log(JSON.stringify({
      outcomes: await attempt(${JSON.stringify(targets)}),
      notGranted: grant ? notGranted(grant) : [],
    }));
    export async function runJob({ machine, input: { request } }) {
      const printed = JSON.parse(machine.actor);
      await report(request ? printed.fetch.find(({ source }) => source.startsWith(request.source.location)) : printed);
      return { code: 0 };
    }
    export async function readActivity() {
      await report();
      return Deno.args[1] === "guard" ? { event: "tool-start" } : undefined;
    }
    export const toCall = () => ({ line: "npm i", files: [] });
    export const loadCallParser = () => () => {
      // The hook exits as soon as it has no verdict, so the attempts must all start in this call.
      console.log(JSON.stringify(attemptAtOnce(${JSON.stringify(targets)})));
      throw new Error("no verdict");
    };
    export const renderAnswer = () => report();`,
  );
  const bodies = [
    "src/cli/run_job.ts",
    "src/hooks/observe_input.ts",
    "src/hooks/context_answer.ts",
    "src/learn/guard/call.ts",
  ];
  await buildOrUseScript(join(s.dir, "build"), Object.fromEntries(bodies.map((body) => [body, probe])));
  return join(s.dir, "build", basename(KERYX));
}

scratchTest("the runtime denies every command what lies outside its grant", async (s, t) => {
  const listener = Deno.listen({ hostname: "127.0.0.1", port: 0 });
  const targets = { outside: join(s.dir, "outside"), port: listener.addr.port };
  s.write(`${targets.outside}/private.txt`, "private");
  s.write(`${targets.outside}/program`, "#!/bin/sh\n", 0o755);
  assert.deepEqual(await attempt(targets), all("allowed"), "the attempts work where nothing stops them");
  s.git("init -q");
  fs.mkdirSync(s.path("../catalog"));
  const probe = await buildProbe(s, targets);

  // With a model configured, some grants have a host. Nothing connects to it.
  s.env.OPENAI_BASE_URL = `http://127.0.0.1:${targets.port + 1}/v1`;
  s.write(".metaproject/learning.config.json", { schemaVersion: 1, capabilities: { modelExtractor: true } });

  const lines = (await allCommands()).map(({ name, examples }) =>
    examples.find((example) => !example.includes("--hook ")) ?? `keryx ${name}`
  );
  for (const line of [...lines, "keryx learn observe --hook claude", "keryx learn context --hook claude"]) {
    await t.step(line, async () => {
      const words = exampleWords(line);
      const printed = await s.ok(["permissions", ...words, "--json"]);
      const { fetch = [], ...grant } = JSON.parse(printed);
      assert.deepEqual(Object.keys(grant), ["read", "write", "net", "run", "env"]);
      const { stdout, stderr } = await s.start([probe, ...words], { env: { KERYX_ACTOR: printed } }).done;
      const reports = [...fetch, grant].map(() => ({ outcomes: all("denied"), notGranted: [] }));
      assert.deepEqual(stdout.split("\n").filter(Boolean).map((line) => JSON.parse(line)), reports, stderr);
    });
  }
  await t.step("keryx learn guard --hook claude", async () => {
    seedAccepted(s, { condition: { commands: ["npm"] }, mode: "block" });
    const { stdout, stderr } = await s.start([probe, "learn", "guard", "--hook", "claude"]).done;
    // It may read until it has the records that the call concerns, and nothing once it parses the command.
    assert.deepEqual(stdout.split("\n").filter(Boolean).map((line) => JSON.parse(line)), [
      { outcomes: { ...all("denied"), read: "allowed", escalate: "allowed" }, notGranted: [] },
      { read: "denied", write: "denied", run: "denied", env: "denied" },
    ], stderr);
  });
  listener.close();
});

Deno.test("the shipped bundles hold no trace of the probe", () => {
  for (const file of fs.readdirSync(join(DIST, "bundles"))) {
    assert.doesNotMatch(fs.readFileSync(join(DIST, "bundles", file), "utf8"), /planted\.txt|notGranted/);
  }
});
