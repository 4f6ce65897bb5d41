import assert from "node:assert/strict";
import * as fc from "fast-check";
import { caseText, disarmCases, listCases, newRunbook, withCase } from "../../src/probe/runbooks/cases.ts";
import { normalizeTitle, runbookName, SKILL_NAME } from "../../src/probe/runbooks/name.ts";

const nameOf = (title) => runbookName(normalizeTitle(title));
const pieces = [
  "<!-- case:start 1 -->",
  "<!-- case:end -->",
  "<!-- hookprobe:cases -->",
  "```",
  "~~~",
  "---",
  "\n",
  "\r\n",
  "text",
];
const hostile = fc.array(fc.oneof(fc.constantFrom(...pieces), fc.string())).map((parts) => parts.join(""));
const entry = (text) =>
  caseText({
    at: 1,
    sessionKey: text,
    runId: "r",
    question: text,
    steps: [{ name: text, detail: text }],
    conclusion: text,
  });

Deno.test("firings of one condition share a runbook", () => {
  const families = {
    "disk-full": [
      "Disk full on db-1",
      "Disk Full on db2",
      "Disk full on 10.0.0.7:9100",
      "disk full (web01)",
      "Disk full: db.eu.example.com",
    ],
    "cpu-high": ["CPU high 93% on web-3", "web-12: CPU high", "CPU high host=web3"],
    "errors-api": ["[FIRING:1] Errors (api)", "[FIRING:12, RESOLVED:1] Errors (api)", "Errors api"],
    "certificate-expires-in-days": ["Certificate expires in 7 days", "Certificate expires in 1 day"],
    "backup-failed": [
      "Backup failed at 2026-03-04T02:00:00Z",
      "Backup failed at 02:00",
      "Backup 4f9c2a1e-1b2c-4d5e-8f90-123456789abc failed",
      "Backup failed on i-0abc123def4567890",
    ],
    "pod-crashlooping": ["Pod api-7d9f8b6c5d-x2x9k crashlooping", "Pod kafka-0 crashlooping"],
  };
  for (const [name, titles] of Object.entries(families)) {
    assert.deepEqual(
      titles.map(nameOf),
      titles.map(() => name),
    );
  }
});

Deno.test("different conditions never share one", () => {
  const long = "Error budget of the checkout service is burning too fast in";
  const titles = [
    `${long} reads`,
    `${long} writes`,
    "HTTP 500 rate",
    "HTTP 404 rate",
    "http-502 rate",
    "http-503 rate",
    "p99 latency",
    "p50 latency",
    "Errors on checkout",
    "Errors on search",
    "磁盘已满",
    "内存不足",
    "db-1",
    "db-2",
    "!!",
    "??",
  ];
  assert.equal(new Set(titles.map(nameOf)).size, titles.length);
  fc.assert(
    fc.property(
      fc.string({ unit: "binary" }),
      (title) => SKILL_NAME.test(nameOf(title)) && nameOf(title).length <= 48,
    ),
    { seed: 7 },
  );
});

Deno.test("whatever a case says, it is one case, and the newest five stay", () => {
  fc.assert(
    fc.property(hostile, fc.array(hostile, { maxLength: 8 }), (title, texts) => {
      const empty = newRunbook("a", title);
      const grown = (some) => some.map(entry).reduce(withCase, empty);
      assert.equal(listCases(grown(texts)).length, Math.min(texts.length, 5));
      assert.equal(grown(texts), grown(texts.slice(-5)));
    }),
    { seed: 7 },
  );
});

Deno.test("a case is only ever inserted into what a person wrote", () => {
  fc.assert(
    fc.property(hostile.filter((text) => listCases(text).length < 5), (text) => {
      const next = withCase(text, entry("x"));
      let same = 0;
      while (same < text.length && text[same] === next[same]) same++;
      assert.ok(next.endsWith(text.slice(same)));
      assert.ok(listCases(next).length >= 1);
    }),
    { seed: 7, numRuns: 300 },
  );
});

Deno.test("notes between cases outlive the cases around them", () => {
  const noted = withCase(newRunbook("a", "A"), entry("old")).replace("<!-- case:end -->", "$&\nMy note.");
  const later = ["1", "2", "3", "4", "5"].map(entry).reduce(withCase, noted);
  assert.deepEqual([later.includes("Conclusion: old"), later.includes("My note.")], [false, true]);
});

Deno.test("commands are stored exactly, in steps and in the conclusion's code spans", () => {
  const commands = [
    "curl -s 'http://es:9200/_search?sort=@timestamp:desc&q=a/b'",
    "aws logs start-query --query-string 'fields @timestamp, @message | sort @timestamp'",
    "dig @10.0.0.2 db-1",
    "grep 'two  spaces' /var/log/syslog",
  ];
  for (const command of commands) {
    const text = caseText({
      at: 1,
      sessionKey: "",
      question: "",
      steps: [],
      conclusion: `Run \`${command}\`.`,
    });
    assert.ok(text.includes(`Conclusion: Run \`${command}\`.`), text);
    assert.ok(entry(command).includes(` \`${command}\`\n`), command);
  }
  assert.ok(entry("logcli query '{a=`b`}'").includes(" `` logcli query '{a=`b`}' ``\n"));
  assert.match(entry("cat @/etc/passwd"), /Question: cat ＠\/etc[^@]*$/);
});

Deno.test("whatever a case says, a client that loads it imports no file and runs no command", () => {
  const marks = [...'@`!$0/."\\ \n。\u00a0\u200b(', "$ARGUMENTS", "```", "key", "KEY", "word", "<!--", "-->"];
  const texts = fc.array(fc.constantFrom(...marks), { maxLength: 14, size: "max" }).map((parts) =>
    parts.join("")
  );
  const load = (text, files) => {
    const bytes = disarmCases(new TextEncoder().encode(withCase(newRunbook("a", text), entry(text))), files);
    return new TextDecoder().decode(bytes).split("\n---\n")[1].replace(/\$(ARGUMENTS|\d+)/g, "");
  };
  fc.assert(
    fc.property(texts, (text) => {
      assert.doesNotMatch(load(text), /[\s。]@\S|!`|```!/);
      assert.doesNotMatch(load(text, ["Key"]), /[\s。]@(key|[^\w\s]|\S*[/\\])/i);
    }),
    { seed: 18, numRuns: 3000 },
  );
});
