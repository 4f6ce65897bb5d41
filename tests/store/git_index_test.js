import assert from "node:assert/strict";
import fs from "node:fs";
import { readTrackedPaths, trackedPaths } from "../../src/store/git_index.ts";
import { scratchTest } from "../support/scratch.js";

const FILES = [".mcp.json", `deep/${"long-".repeat(40)}/a`, "deep/é b.txt", "later.txt", "z"];
const indexOf = (scratch) => new Uint8Array(fs.readFileSync(scratch.path(".git/index")));

function repository(scratch, options = "") {
  scratch.git(`init -q ${options}`);
  for (const file of FILES) scratch.write(file, "text");
  scratch.git(["add", ...FILES.filter((file) => file !== "later.txt")]);
  scratch.git("add --intent-to-add later.txt");
}

for (const format of ["sha1", "sha256"]) {
  scratchTest(`every version of a ${format} index is read`, (scratch) => {
    repository(scratch, `--object-format=${format}`);
    for (const version of [2, 3, 4]) {
      scratch.git(`update-index --index-version ${version}`);
      assert.deepEqual(trackedPaths(indexOf(scratch)), FILES);
    }
  });
}

scratchTest("a split or cut index is not taken for a short list", (scratch) => {
  repository(scratch);
  assert.equal(trackedPaths(indexOf(scratch).subarray(0, 150)), undefined);
  scratch.git("update-index --split-index");
  assert.equal(trackedPaths(indexOf(scratch)), undefined);
});

scratchTest("both halves of a split index are read", (scratch) => {
  repository(scratch);
  scratch.git("update-index --split-index");
  scratch.write("added", "text");
  scratch.git("-c splitIndex.maxPercentChange=100 add added");
  const read = (name) => new Uint8Array(fs.readFileSync(scratch.path(`.git/${name}`)));
  assert.deepEqual([...new Set(readTrackedPaths(read))].sort(), [...FILES, "added"].sort());
});
