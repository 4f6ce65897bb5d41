import assert from "node:assert/strict";
import { runReview } from "../../src/app/review/queue.ts";

const ACCEPT = { action: "accept" };
const REJECT = { action: "reject" };

/** Cards that give scripted answers and log what happens. An item named `bad…` fails its first decision. */
function scripted() {
  const log = [];
  const failed = new Set();
  const decide = (name) => {
    if (!name.startsWith("bad") || failed.has(name)) return Promise.resolve(name);
    failed.add(name);
    return Promise.reject(new Error(name));
  };
  const card = (names, ...answers) => ({
    items: names.map((name) => ({ accept: () => decide(name), reject: () => decide(name) })),
    show: () => log.push(`show ${names}`),
    ask: () => Promise.resolve(answers.shift()),
    report: (action, results) => log.push(`${action} ${results}`),
  });
  return { log, card };
}

Deno.test("one answer decides every item of a card, and the totals count items", async () => {
  const { log, card } = scripted();
  const cards = [card(["a", "b"], ACCEPT), card(["c"], "skip"), card(["d"], REJECT)];
  assert.deepEqual(await runReview(cards, assert.fail), {
    accepted: 2,
    rejected: 1,
    kept: 0,
    retired: 0,
    quit: false,
  });
  assert.deepEqual(log, ["show a,b", "accept a,b", "show c", "show d", "reject d"]);
});

Deno.test("a group can be opened into cards, and quitting there ends the whole review", async () => {
  const { log, card } = scripted();
  const cards = [
    card(["a", "b"], [card(["a"], REJECT), card(["b"], "skip")]),
    card(["c", "d"], [card(["c"], ACCEPT), card(["d"], "quit")]),
    card(["e"], ACCEPT),
  ];
  assert.deepEqual(await runReview(cards, assert.fail), {
    accepted: 1,
    rejected: 1,
    kept: 0,
    retired: 0,
    quit: true,
  });
  assert.deepEqual(log, [
    "show a,b",
    "show a",
    "reject a",
    "show b",
    "show c,d",
    "show c",
    "accept c",
    "show d",
  ]);
});

Deno.test("a failed item does not stop the rest of its card, and only it is retried", async () => {
  for (const [policy, rejected, last] of [["continue", 0, []], ["retry", 1, ["reject bad"]]]) {
    const { log, card } = scripted();
    const totals = await runReview([card(["bad", "a"], ACCEPT, REJECT)], () => policy);
    assert.deepEqual(totals, { accepted: 1, rejected, kept: 0, retired: 0, quit: false });
    assert.deepEqual(log, ["show bad,a", "accept a", ...last]);
  }
});

Deno.test("a handler that throws ends the review", async () => {
  const { log, card } = scripted();
  await assert.rejects(runReview([card(["bad"], ACCEPT), card(["a"], ACCEPT)], assert.ifError), /bad/);
  assert.deepEqual(log, ["show bad"]);
});

Deno.test("whatever keys are pressed, each item ends with the last decision that was not undone", async () => {
  let seed = 15;
  const pick = (choices) => choices[(seed = seed * 48271 % 2147483647) % choices.length];
  for (let round = 0; round < 500; round++) {
    const [stored, wanted] = [{}, {}];
    let last;
    const undo = () => (delete wanted[last], "undo");
    const cards = ["a", "b", "c", "d"].map((name) => {
      const write = (action) => () => {
        assert.equal(stored[name], undefined);
        return Promise.resolve(stored[name] = action);
      };
      const takeBack = pick([undefined, () => Promise.resolve(delete stored[name])]);
      return {
        items: [{ accept: write("accept"), reject: write("reject"), undo: takeBack }],
        show() {},
        report() {},
        ask(canUndo) {
          const answer = pick([ACCEPT, ACCEPT, REJECT, "skip", "quit", ...canUndo ? ["undo", "undo"] : []]);
          if (answer.action) [last, wanted[name]] = [name, answer.action];
          return Promise.resolve(answer === "undo" ? undo() : answer);
        },
      };
    });
    const silent = { reportHeld() {}, reportSaving() {}, reportUndone() {} };
    const askAtEnd = () => Promise.resolve(pick([undo, () => "done", () => "quit"])());
    const { accepted, rejected } = await runReview(cards, assert.fail, { ...silent, askAtEnd });
    assert.deepEqual(stored, wanted);
    assert.equal(accepted + rejected, Object.keys(wanted).length);
  }
});
