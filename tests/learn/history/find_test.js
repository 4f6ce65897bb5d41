import assert from "node:assert/strict";
import { findProjectTop } from "../../../src/learn/history/find.ts";

const cases = [
  ["C:/Users/a/p", "C:\\Users\\a\\p", "C:/Users/a/p"],
  ["C:/Users/a/p", "c:\\users\\A\\p\\src\\", "C:/users/A/p"],
  ["C:/Users/a/p", "\\\\?\\C:\\Users\\a\\p", "C:/Users/a/p"],
  ["C:/Users/a/p", "C:\\Users\\a\\p2", undefined],
  ["C:/Users/a/p", "D:\\Users\\a\\p", undefined],
  ["/srv/p", "/srv/p/", "/srv/p"],
  ["/srv/p", "/srv/P", undefined],
  ["/srv/p", "/srv/p/../q", undefined],
];

for (const [project, cwd, want] of cases) {
  Deno.test(`a session in ${cwd} ${want ? "belongs" : "does not belong"} to ${project}`, () =>
    assert.equal(findProjectTop({ roots: { project, mainProject: project } }, cwd), want));
}
