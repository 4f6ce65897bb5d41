// Files that a clone puts in the work folder, and credentials in the operator's settings.
import assert from "node:assert/strict";
import fs from "node:fs";
import { splitCredentials } from "../../src/probe/url_credentials.ts";
import { WORKDIR } from "../support/probe.js";
import { serviceOf } from "../support/probe_service.js";
import { scratchTest } from "../support/scratch.js";

scratchTest("a link in a runbook's history is no version, and hides no deleted runbook", async (s) => {
  const skills = `${WORKDIR}/.claude/skills`;
  s.write("../private/7-SKILL.md", "Mine");
  s.write(`${skills}/gone/history/5-SKILL.md`, "Old");
  fs.symlinkSync(s.path("../private/7-SKILL.md"), s.path(`${skills}/gone/history/6-SKILL.md`));
  fs.mkdirSync(s.path(`${skills}/linked`));
  fs.symlinkSync(s.path("../private"), s.path(`${skills}/linked/history`));
  const service = await serviceOf(s, {});
  assert.deepEqual(service.editor.library.listDeleted(), [{ name: "gone", deleted_at: 5 }]);
  assert.deepEqual(service.editor.library.offered(), []);
  await service.close();
});

scratchTest("a huge list of skipped alerts is named and not read", async (s) => {
  s.write(`${WORKDIR}/skipped.json`, { schemaVersion: 1, alerts: [], filler: "x".repeat(1 << 20) });
  const service = await serviceOf(s, {});
  await service.close();
  assert.match(service.log[0], /skipped\.json has .* the limit is 1 MiB/);
});

Deno.test("a short token in a source's address is a secret by its name", () => {
  const { secrets } = splitCredentials("https://metrics.example/?api_key=swordfish&region=frankfurt");
  assert.deepEqual(secrets, ["swordfish"]);
});
