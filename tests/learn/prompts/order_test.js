import assert from "node:assert/strict";
import { wordAsOrder } from "../../../src/learn/prompts/drafts.ts";

for (
  const [said, order] of [
    ["and then update the changelog", "Update the changelog"],
    ["Let's open a draft PR first", "Open a draft PR first"],
    ["IMPORTANT: please run agents in parallel", "Run agents in parallel"],
    ["using the dev script", "Use the dev script"],
    ["you need to add a changeset", "Add a changeset"],
    ["let's not mock the database", "Let's not mock the database"],
    ["important files live in core/", "Important files live in core/"],
    ["pnpm-workspace.yaml lists every package", "pnpm-workspace.yaml lists every package"],
    ["提交前請更新文件", "提交前請更新文件"],
  ]
) Deno.test(`"${said}" is shown as "${order}"`, () => assert.equal(wordAsOrder(said), order));
