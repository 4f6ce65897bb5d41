// The console's main jobs, in Chromium.
import assert from "node:assert/strict";
import { fired, inConsole, PHONE, startWithFix, withBrowser } from "../../support/console.js";
import { receiver, startProbe } from "../../support/probe.js";
import { scratchTest } from "../../support/scratch.js";
import { until } from "../../support/wait.js";

const MARKUP = '<img src=x onerror="document.title=1"><script>document.title=1</script> [x](javascript:1)';
/** Markdown that a renderer would drop or turn into something else. */
const NEVER_HIDDEN = [
  "<!-- a comment -->",
  "![pixel](https://a.invalid/p.png)",
  "[x]: https://a.invalid/first",
  "[x]: https://a.invalid/second",
  '[titled](https://a.invalid "a title")',
  "[data](data:text/html,x)",
  "|a|\n|-|\n|kept|one cell too many|",
];

const inBrowser = (scratch, probe, options, body) =>
  withBrowser(scratch, (browser) => inConsole(browser, probe.url, options, body));

scratchTest(
  "on a desktop: live runs, a follow-up, the budget, and a runbook's edit, diff and restore",
  async (scratch) => {
    const probe = await startWithFix(scratch, { AUTO_DISTILL_MAX: 5, BUDGET_USD: 2 });
    await probe.investigate(fired("cpu", "Host CPU high on web-3", { level: "high" }));
    await inBrowser(
      scratch,
      probe,
      { viewport: { width: 1180, height: 800 } },
      async ({ page, see, click, look }) => {
        await see("Start an investigation");
        await look("desktop-start");
        await probe.event(fired("disk", "Disk almost full on db-1"));
        await click("Disk almost full");
        await see("the journal's limit is 400G");

        // What is being typed outlives the redraw that another run causes.
        await page.getByLabel("Ask a follow-up").fill("Is it only the journal?");
        await probe.event(fired("slow", "Checkout is slow"));
        await see("Checkout is slow");
        await look("desktop-run");
        await page.keyboard.press("Control+Enter");
        await see("still the largest thing");
        assert.equal(
          (await probe.run("probe:alertmanager:disk")).turns[1].message,
          "Is it only the journal?",
        );
        await page.getByText("6 steps, 1 refused").click();
        await see("Refused: rm is not among");
        await look("desktop-steps");

        await click("Checkout is slow");
        await see("Investigating…");
        await click("Stop");
        await see("stopped by an operator");
        await click("Budget");
        await page.getByRole("img", { name: "Spend over the window" }).waitFor();
        await see("$1.11 left");
        await look("desktop-budget");

        await click("Runbooks");
        await click("disk-almost-full unreviewed");
        await see("How far to trust this");
        await look("desktop-runbook");
        await click("Edit");
        const source = page.getByLabel("The runbook's text");
        await source.fill(`${await source.inputValue()}\nPage the DBA first.\n`);
        await click("Save as reviewed");
        await page.getByRole("link", { name: "disk-almost-full reviewed" }).waitFor();
        await click("History");
        await page.locator("ins", { hasText: "Page the DBA first." }).waitFor();
        await look("desktop-history");
        await click("Restore this version");
        await until(async () => !(await probe.get("/v1/skills/disk-almost-full")).content.includes("DBA"));
      },
    );
  },
  { needs: ["chromium"] },
);

scratchTest("on a phone: an approval and a ruling, with hostile text shown as text", async (scratch) => {
  const hostile = {
    match: ["onerror"],
    report: `# ${MARKUP}\n\n- **${MARKUP}**\n\n|a|b|\n|-|-|\n|${"x".repeat(200)}|${MARKUP}|\n\n${
      NEVER_HIDDEN.join("\n\n")
    }\n\nSee [the graph](https://grafana.invalid/d/1).`,
  };
  const probe = await startWithFix(scratch, {}, hostile);
  await probe.investigate(fired("a/b #%", MARKUP));
  await probe.investigate(fired("disk", "Disk almost full on db-1"));
  const phone = { ...PHONE, colorScheme: "dark" };
  await inBrowser(scratch, probe, phone, async ({ page, see, click, look }) => {
    await see(MARKUP);
    await look("phone-list");
    await click("onerror");
    await page.getByRole("cell", { name: MARKUP }).waitFor();
    assert.equal(await page.locator("main img, main script, main a[href^=javascript]").count(), 0);
    const report = page.locator(".report .prose");
    for (const text of NEVER_HIDDEN) assert.ok((await report.textContent()).includes(text), text);
    const links = await report.locator("a").evaluateAll((all) => all.map((a) => [a.textContent, a.href]));
    const addresses = ["https://a.invalid/first", "https://a.invalid/second", "https://grafana.invalid/d/1"];
    assert.deepEqual(links, addresses.map((address) => [address, address]));
    await look("phone-hostile");

    await click("Approvals");
    await see("Trim the journal");
    await look("phone-approvals");
    await click("Approve and run");
    await see("It ran without an error");
    await click("Disk almost full");
    await see("freed 34.2G");
    await see("the journal's limit is 400G");
    await see("approved by operator");
    await look("phone-run");
    await click("Found the cause");
    await page.getByRole("button", { name: "Found the cause", pressed: true }).waitFor();
    await click("Runbooks");
    await see("Distilling is off");

    // Another site's page, against a service that has no token to protect it.
    const open = await startProbe(scratch, { TOKEN: "", WORKDIR: "open" });
    const other = await page.context().browser().newPage();
    await other.goto((await receiver()).url);
    const answered = other.waitForResponse(`${open.url}/hooks/agent`);
    const post = (url) =>
      void fetch(url, { method: "POST", mode: "no-cors", body: '{"message":"Spend"}' }).catch(() => {});
    await other.evaluate(post, `${open.url}/hooks/agent`);
    assert.deepEqual([(await answered).status(), await open.get("/v1/runs")], [403, []]);
  });
}, { needs: ["chromium"] });
