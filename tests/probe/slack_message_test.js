import assert from "node:assert/strict";
import * as fc from "fast-check";
import { buildOutcomeReport, buildReport } from "../../src/probe/delivery/report.ts";
import { buildSlackMessage } from "../../src/probe/delivery/slack_message.ts";
import { slackText } from "../../src/probe/delivery/slack_text.ts";
import { failureText } from "../../src/probe/runs/failure.ts";
import { runSchema } from "../../src/probe/runs/records.ts";
import { proposing } from "../support/probe.js";
import { readSlack, slackFaults } from "../support/slack.js";

const PUBLIC = "https://probe.example.com/on-call";

const makeRun = (text, title = "Disk full", session_key = "probe:test:a b") =>
  runSchema.parse({
    session_key,
    run_id: "1",
    status: "completed",
    text,
    created_at: 0,
    finished_at: 60,
    meta: { title, level: "critical" },
  });

function post(report, publicUrl = PUBLIC, turn = undefined) {
  const message = JSON.parse(JSON.stringify(buildSlackMessage(report, publicUrl, turn)));
  assert.deepEqual(slackFaults(message), []);
  return readSlack(message);
}
const show = (...run) => post(buildReport(makeRun(...run), []));

Deno.test("a message gives the verdict, the alert, the fix, the link and then the evidence", () => {
  const fix = proposing("journalctl --grep '<a> & b*'").replace("It is broken.\n\n", "");
  const text =
    `# Report\n\nThe **journal** fills \`/var\`.\n\n## Evidence\n- \`**\` is 94%\n\n\`\`\`sh\n- du\n\`\`\`\n\n${fix}`;
  const { shown, notification, links } = show(text);
  assert.deepEqual(shown.split("\n"), [
    "The *journal* fills `/var`.",
    "Disk full · critical · 1970-01-01 00:01 UTC",
    "*Proposed fix* (medium risk): Fix",
    "```journalctl --grep '<a> & b*'```",
    "Review the fix",
    ...["*Evidence*", "• `**` is 94%", "", "```", "- du", "```"],
  ]);
  assert.equal(notification, "The journal fills /var. (Disk full · critical)");
  assert.deepEqual(links, [`${PUBLIC}/ui#/runs/probe%3Atest%3Aa%20b`]);
});

Deno.test("failures, answers, outcomes and fixes that cannot be offered say what they are", () => {
  assert.match(
    show(failureText("timeout", "timed out")).shown,
    /^The investigation did not finish[^{]*raise HOOK/,
  );
  assert.match(show(proposing("a | b")).shown, /No fix is offered:\* command 1 needs a shell[^]*a \| b/);
  assert.match(show(proposing(...Array(5).fill(`echo '${"&".repeat(400)}'`))).shown, /^[^&]*too long[^&]*$/);
  const answer = post(buildReport(makeRun("Yes."), []), "", { kind: "follow-up", message: "Sure?" });
  assert.deepEqual([answer.notification, answer.links], [
    "Yes. (Disk full · critical · answer to “Sure?”)",
    [],
  ]);
  const proposal = {
    id: "p",
    status: "executed",
    approved_by: "ana",
    steps: [{ command: "true" }],
    results: [{ exit: 0 }],
  };
  assert.match(
    post(buildOutcomeReport(makeRun(""), proposal)).shown,
    /ana succeeded[^]*outcome of the fix[^]*exit 0/,
  );
});

Deno.test("the mock refuses what Slack would refuse or act on", () => {
  const { message } = show("Fine.");
  const section = (text, verbatim = true) => ({ type: "section", text: { type: "mrkdwn", text, verbatim } });
  const blocks = [[section("x".repeat(3001))], [section("<!here>")], [section("&am")], [section("a", false)]];
  const changes = [
    ...[...blocks, Array(51).fill(section("a"))].map((blocks) => ({ blocks })),
    ...[{ text: "@here" }, { text: "" }, { unfurl_links: true }, { parse: "full" }],
  ];
  for (const change of changes) assert.equal(slackFaults({ ...message, ...change }).length, 1);
});

const PIECES = [
  ...["<!channel>", "<@U1>", "<#C1>", "<https://evil.example|Open the run>", "[a](https://evil.example)"],
  ...[
    "@here",
    "@\u200fall",
    "www.evil.example",
    ":\0//",
    "&",
    "&amp;",
    "<",
    ">",
    "|",
    "\ud83d",
    "👩‍👩‍👧",
    "漢",
    '"',
    "\\",
  ],
  ...["```", "\n```\n", "`", "**", "\n", "\n\n", "\r", " ", "# ", "- ", "word", "\u202e", "\0"],
];
const piece = fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom(1, 1, 1, 1, 2, 90, 700));
const hostile = fc.array(piece).map((parts) => parts.map(([text, times]) => text.repeat(times)).join(""));

Deno.test("whatever an alert and a model write, Slack takes it, and its only link is the run's", () => {
  const step = fc.record({
    action: hostile,
    command: fc.stringMatching(/^echo '[<>&"|@!é\\]{1,490}'$/, { size: "max" }),
  });
  fc.assert(
    fc.property(hostile, hostile, hostile, fc.array(step, { maxLength: 5 }), (text, title, key, steps) => {
      const fix = `\`\`\`remediation\n${JSON.stringify(steps)}\n\`\`\``;
      const { links, shown } = show(`${text}\n${fix}`, title.slice(0, 300), key.slice(0, 330));
      assert.deepEqual(links.map((link) => link.split("#")[0]), [`${PUBLIC}/ui`]);
      if (!shown.includes("too long to show")) {
        assert.ok(steps.every(({ command }) => shown.includes(command)));
      }
    }),
    { seed: 18, numRuns: 300 },
  );
});

Deno.test("a cut splits neither an escape nor a character", () => {
  for (let max = 2; max < 40; max++) {
    const text = slackText("&👩‍👩‍👧e\u0301<".repeat(9), max);
    assert.ok(text.length <= max);
    assert.match(text, /^(?:&amp;|&lt;|👩‍👩‍👧|e\u0301)*…$/u);
  }
});

Deno.test("the verdict is found behind a title, a label, a remark or a code block", () => {
  const verdict = "The disk of db-1 is full.";
  const reports = [
    `**Conclusion**\n\n${verdict}\n\n**Evidence**\n\n- df`,
    `Verdict:\r\n\r\n${verdict}`,
    `---\n\n## Summary\n${verdict}\n## Evidence\nMore.`,
    `I have enough to write the report.\n\n---\n\n# Disk\n\n## Conclusion\n\n${verdict}\n\nMore.`,
    `Report\n======\n\n${verdict}`,
    `\`\`\`\ndf -h\n\n94%\n\`\`\`\n${verdict}`,
    `## ${verdict}\n\n- df shows 99%`,
    `## Report\n\n**${verdict}**\n\nMore.`,
    `${verdict}\n\n- df\n\n## Conclusion\n\nAs above.`,
    `\`\`\`json\n${JSON.stringify({ summary: verdict })}\n\`\`\``,
  ];
  for (const report of reports) {
    assert.equal(show(report).notification, `${verdict} (Disk full · critical)`, report);
  }
  assert.match(show(`Done looking.\n\n**Verdict:** ${verdict}`).notification, /^Verdict: The disk/);
  assert.match(show(JSON.stringify({ summary: verdict, evidence: ["df", {}] })).shown, /Open the run\ndf$/);
  assert.match(show(failureText("budget", "it is spent")).notification, /^Over budget: it is spent/);
});
