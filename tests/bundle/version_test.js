import assert from "node:assert/strict";
import { compareVersions, describeDowngrade } from "../../src/bundle/format/version.ts";

Deno.test("versions are ordered as semantic versions, however they are spelled", () => {
  const ascending = [
    "0.9",
    "1.0.0-2",
    "1.0.0-rc.2",
    "v1-rc.10",
    "1",
    "1.9.0",
    "v1.10",
    "2026.01.05",
    "2026.2",
  ];
  for (const [at, a] of ascending.entries()) {
    for (const [other, b] of ascending.entries()) {
      assert.equal(compareVersions(a, b), Math.sign(at - other), `${a} ${b}`);
    }
  }
  assert.equal(compareVersions("v2", "2.0.0+build.7"), 0);
  for (const text of ["", "latest", "1.2.3.4", "1.x", " 1", "1\n", "9".repeat(30)]) {
    assert.deepEqual([compareVersions(text, "1"), compareVersions("1", text)], [undefined, undefined], text);
  }
});

Deno.test("a lower version is a downgrade, and so is none after one", () => {
  const pairs = [["2", "1"], ["2", undefined], ["2", "latest"], ["2", "2.0"], ["1", "2"], [undefined, "1"], [
    "main",
    "1",
  ]];
  assert.deepEqual(pairs.filter((pair) => describeDowngrade(...pair)), pairs.slice(0, 3));
});
