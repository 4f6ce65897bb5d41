import assert from "node:assert/strict";
import * as fc from "fast-check";
import { parseArgv, proposedSteps } from "../../src/probe/runs/proposal.ts";
import { shellQuote } from "../../src/text/strings.ts";
import { proposing } from "../support/probe.js";

Deno.test("a command that needs a shell, or hides something, has no argument list", () => {
  const commands = [
    "a; b",
    "a && b",
    "a | b",
    "a &",
    "a;",
    "a > f",
    "a $(b)",
    'a "$B"',
    "a `b`",
    "a\nb",
    "A=1 a",
    "a {b,c}",
    "(a)",
    "a # b",
    "a 'b",
    "-i a",
    "a \u202eb",
    "time a",
    "! a",
  ];
  assert.deepEqual(commands.filter(parseArgv), []);
  assert.deepEqual(parseArgv(`kubectl scale deploy/api --replicas=3 -l app=a "b c" d\\ e`), [
    "kubectl",
    "scale",
    "deploy/api",
    "--replicas=3",
    "-l",
    "app=a",
    "b c",
    "d e",
  ]);
  assert.deepEqual(parseArgv("kubectl set env deploy/api MODE=safe"), [
    "kubectl",
    "set",
    "env",
    "deploy/api",
    "MODE=safe",
  ]);
});

Deno.test("quoted words come back as they were", () => {
  const word = fc.string().filter((text) => !text.includes("`"));
  fc.assert(
    fc.property(
      fc.array(word, { maxLength: 5 }),
      (words) => assert.deepEqual(parseArgv(["fix", ...words].map(shellQuote).join(" ")), ["fix", ...words]),
    ),
    { seed: 7 },
  );
});

Deno.test("a remediation block is taken whole or refused with a reason, never cut", () => {
  assert.deepEqual(proposedSteps("No block."), {});
  assert.equal(proposedSteps(proposing("fix a").replaceAll("\n", "\r\n")).steps[0].risk, "medium");
  assert.match(proposedSteps(proposing(`fix ${"a".repeat(500)}`)).refused, /over 500/);
  assert.match(proposedSteps(proposing(..."abcdef")).refused, /more than 5/);
  assert.match(proposedSteps(proposing("fix a", "fix b | sh")).refused, /command 2 needs a shell/);
  assert.match(proposedSteps("```remediation\n[{]\n```").refused, /not a JSON array/);
});
