import assert from "node:assert/strict";
import { groupAlike, groupByEach } from "../../src/text/groups.ts";

Deno.test("an item is once in the group of each of its keys", () => {
  assert.deepEqual([...groupByEach(["aba", "b", ""], (word) => word)], [["a", ["aba"]], ["b", ["aba", "b"]]]);
});

Deno.test("an item is compared with each group's first, and no group begins past the limit", () => {
  const isNear = (first, item) => Math.abs(first - item) <= 1;
  assert.deepEqual(groupAlike([1, 2, 3, 9, 4], isNear), [[1, 2], [3, 4], [9]]);
  assert.deepEqual(groupAlike([1, 2, 3, 9, 4], isNear, 2), [[1, 2], [3, 4]]);
});
