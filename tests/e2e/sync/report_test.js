// What `add` and `sync` tell a person, beyond the files that they change.
import assert from "node:assert/strict";
import { folderBundle } from "../../support/bundles.js";
import { scratchTest } from "../../support/scratch.js";

scratchTest("add gives the advice of a bundle's manifest, as an import does", async (s) => {
  const compat = { minKeryxVersion: "99.0.0", targetHarnesses: ["zed"] };
  const bundle = folderBundle(s, { "rules/a.md": "# A\n" }, { compat });
  const { warnings } = await s.json(["bundle", "import", bundle, "--dry-run"]);
  assert.match(warnings.join("\n"), /made for keryx 99\.0\.0 or later.*\nzed: /);
  assert.deepEqual((await s.json(["add", bundle])).sources[0].warnings, warnings);
});

scratchTest("sync --verify gives its verdict, also in a dry run", async (s) => {
  await s.ok(["add", folderBundle(s, { "rules/a.md": "# A\n" })]);
  const verdict = /Every source at its pin matches the lock/;
  assert.match(await s.ok("sync --verify --dry-run"), verdict);
  assert.doesNotMatch(await s.ok("sync"), verdict);
});

scratchTest("add says so when --include cannot narrow a source", async (s) => {
  const bundle = folderBundle(s, { "rules/a.md": "# A\n", "rules/b.md": "# B\n" });
  const warnings = async (...words) => (await s.json(["add", bundle, ...words])).sources[0].warnings;
  assert.deepEqual(await warnings("--include", "rules/a.md"), []);
  assert.deepEqual(await warnings("--include", "rules/b.md"), []);
  assert.deepEqual(await warnings(), []);
  assert.match((await warnings("--include", "rules/a.md"))[0], /`keryx remove house` first/);
});
