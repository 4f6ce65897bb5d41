// What can go wrong for somebody on call with a phone. One browser and two services serve every step.
import assert from "node:assert/strict";
import {
  controls,
  fired,
  inConsole,
  LAN_HOST,
  PHONE,
  startWithFix,
  withBrowser,
} from "../../support/console.js";
import { proposing, receiver } from "../../support/probe.js";
import { scratchTest } from "../../support/scratch.js";
import { until } from "../../support/wait.js";

const MARKDOWN = `The **replica** is *behind*, ~~not down~~, by ~5 to 9~ s: \\*not emphasis\\*.

| Query | Rows |
|---|--:|
| \`up \\| sort\` or a \\| b | 12 |
| \`{app="db"} |= "error"\`<br>twice | 3 |

1. First
  - indented by two
    - and deeper
2. Second
   - indented by three

> Quoted
> on two lines.
>
> > And within it.

Not emphasis: /var/*.log and /tmp/*.gz, 2*3*4, {__name__="up"}, __init__.`;

const SCRIPTS = [
  { match: ["markdown"], report: MARKDOWN },
  { match: ["doomed"], report: proposing("false", "journalctl --vacuum-size=1G") },
  { match: ["chatty"], report: proposing("seq 9999") },
  { match: ["filler"], steps: [] },
  {
    match: ["endless"],
    steps: Array.from({ length: 403 }, (_, at) => ({
      tool: "Bash",
      input: { command: "uptime" },
      output: at === 402 ? "long ".repeat(200) : "",
    })),
    report: '{\n  "summary": "In JSON"\n}',
  },
];

const runAddress = (probe, id) => `${probe.url}/ui#/runs/${encodeURIComponent(`probe:alertmanager:${id}`)}`;
const holds = (field, text) => until(async () => await field.inputValue() === text, () => `the text ${text}`);

/** Presses the button offline, then behind a proxy that answers 502. The page and the text must stay. */
async function failToSend({ page, see, click, look }, label, field, name) {
  const text = await field.inputValue();
  await page.context().setOffline(true);
  await click(label);
  await see("The service did not answer. Try again. Your text is kept.");
  await page.locator("body.lost").waitFor();
  await look(`${name}-offline`);
  assert.equal(await field.inputValue(), text);
  await page.route(
    /\/(v1|sessions|hooks)\//,
    (route) => route.fulfill({ status: 502, body: "<h1>Bad</h1>" }),
  );
  await page.context().setOffline(false);
  await click(label);
  await see("(HTTP 502)");
  assert.equal(await field.inputValue(), text);
  await page.unrouteAll({ behavior: "wait" });
  await page.reload();
  await holds(field, text);
}

const STEPS = {
  async "a follow-up outlives being offline, a 502, a reload, another page and a re-fire"(open, probe) {
    const { session_key: key } = await probe.investigate(fired("ask", "Queue is deep"));
    await open(runAddress(probe, "ask"), async (tab) => {
      const { page, see, click } = tab;
      const field = page.getByLabel("Ask a follow-up");
      await field.fill("Which consumer");
      await failToSend(tab, "Ask", field, "follow-up");
      await click("All runs");
      await see("unsent draft");
      await page.goBack();
      await holds(field, "Which consumer");

      // The page is shown the re-fire as running, however quickly the rehearsal ends.
      await field.press("End");
      await page.route(/\/v1\/runs\/probe/, async (route) => {
        const run = await (await route.fetch()).json();
        await route.fulfill({ json: { ...run, status: "running", shown_status: "running" } });
      });
      await probe.investigate(fired("ask-again", "Queue is deep"));
      await see("Investigating…");
      await page.keyboard.type(" is slow?");
      assert.ok(await page.getByRole("button", { name: "Ask" }).isDisabled());
      await see("can be sent once this turn has ended");
      await tab.look("follow-up-while-running");
      await page.unrouteAll({ behavior: "wait" });
      await probe.api("POST", `/v1/runs/${key}/ruling`, { ruling: "useful" });
      await click("Ask");
      const { turns } = await probe.runWhen(key, (run) => run.turns.length === 3);
      assert.equal(turns[2].message, "Which consumer is slow?");
      await holds(field, "");
    });
  },

  async "a runbook's draft outlives the same, merges with a new case, and loses nothing in a conflict"(
    open,
    probe,
  ) {
    const route = "/v1/skills/cache-misses";
    await probe.investigate(fired("edit-1", "Cache misses on web-1"));
    await open(`${probe.url}/ui#/runbooks/cache-misses/edit`, async (tab) => {
      const { page, see, click, look } = tab;
      const field = page.getByLabel("The runbook's text");
      const edit = async (from, to) => field.fill((await field.inputValue()).replace(from, to));
      await edit("## Investigations", "Warm the cache first.\n\n## Investigations");
      await failToSend(tab, "Save as reviewed", field, "editor");
      await probe.investigate(fired("edit-2", "Cache misses on web-2"));
      await see("2 cases");
      await see("unsaved draft");
      await click("Save as reviewed");
      await see("together with what was added meanwhile");
      await see("How far to trust this");
      await look("runbook-merged");
      const merged = await probe.get(route);
      assert.deepEqual([merged.cases, merged.reviewed], [2, false]);
      assert.match(merged.content, /Warm the cache first/);

      await click("Edit");
      await edit("Warm the cache", "Flush the cache");
      await probe.api("PUT", route, {
        content: merged.content.replace("Warm the cache", "Resize the cache"),
      });
      await click("Save as reviewed");
      await page.locator("ins", { hasText: "Resize the cache first." }).waitFor();
      await page.reload();
      await page.locator(".conflict").scrollIntoViewIfNeeded();
      await look("editor-conflict");
      assert.match(await field.inputValue(), /Flush the cache/);
      assert.match((await probe.get(route)).content, /Resize the cache/);
      await click("Replace it with my text");
      await page.locator(".prose", { hasText: "Flush the cache first." }).waitFor();
      await click("History");
      await page.locator("del", { hasText: "Resize the cache first." }).waitFor();
      await look("runbook-history");
    });
  },

  async "a task or follow-up whose answer was lost is asked once, and an edited one anew"(open, probe) {
    await open(`${probe.url}/ui#/runs//new`, async ({ page, see, click }) => {
      const loseAnswer = async (text, label = "Investigate") => {
        await page.locator("textarea").fill(text);
        await page.route(/hooks\/agent|continue$/, async (route) => {
          await route.fetch();
          await route.fulfill({ status: 504, body: "" });
        }, { times: 1 });
        await click(label);
        await see("(HTTP 504)");
        await page.reload();
      };
      await loseAnswer("Unanswered once");
      await loseAnswer("Unanswered twice");
      await click("Investigate");
      await page.getByRole("heading", { name: "Unanswered twice" }).waitFor();
      const runs = await probe.get("/v1/runs?q=unanswered");
      assert.deepEqual(runs.map(({ title }) => title), ["Unanswered twice", "Unanswered once"]);

      await see("Found the cause");
      await loseAnswer("Sure?", "Ask");
      await click("Ask");
      await holds(page.locator("textarea"), "");
      const { turns } = await probe.runWhen(runs[0].session_key);
      assert.deepEqual(turns.map(({ message }) => message), ["Unanswered twice", "Sure?"]);
    });
  },

  async "a case that came while the runbook was open is not marked as read, and Delete stays put"(
    open,
    probe,
  ) {
    await probe.investigate(fired("read-1", "Pool exhausted on web-1"));
    await open(`${probe.url}/ui#/runbooks/pool-exhausted`, async ({ page, see, click }) => {
      const place = () => page.getByRole("button", { name: "Delete" }).boundingBox();
      await see("How far to trust this");
      const before = await place();
      await probe.investigate(fired("read-2", "Pool exhausted on web-2"));
      await see("2 cases");
      await click("Mark as reviewed");
      await see("has changed since you opened it");
      assert.equal((await probe.get("/v1/skills/pool-exhausted")).reviewed, false);
      await page.locator("button[aria-busy]").waitFor({ state: "detached" });
      await click("Mark as reviewed");
      await page.locator("article .badge.good").waitFor();
      assert.deepEqual(await place(), before);
    });
  },

  async "a deleted runbook is listed, and can be restored"(open, probe) {
    await probe.investigate(fired("gone", "Certificate expires"));
    await open(`${probe.url}/ui#/runbooks/certificate-expires`, async ({ page, see, click, look }) => {
      await see("How far to trust this");
      await look("runbook");
      await click("Delete");
      await see("The text then");
      await click("All runbooks");
      await page.getByRole("heading", { name: "Deleted" }).waitFor();
      await look("runbooks");
      await click("certificate-expires deleted");
      await see("The text then");
      await look("runbook-deleted");
      await click("Restore this version");
      await see("1 case");
      assert.deepEqual(await probe.get("/v1/deleted-skills"), []);
    });
  },

  async "a double tap rejects one fix, no card moves, and the rejection can be undone"(open, probe) {
    for (const host of ["a", "b", "c"]) await probe.investigate(fired(`tap-${host}`, `Disk full on ${host}`));
    const statuses = async () => (await probe.get("/v1/remediations")).proposals.map(({ status }) => status);
    await open(`${probe.url}/ui#/approvals`, async ({ page, see, click, look }) => {
      const places = () =>
        page.$$eval(".proposal", (cards) => cards.slice(0, 3).map((card) => [card.id, card.offsetTop]));
      const { x, y } = await page.getByRole("button", { name: "Reject" }).first().boundingBox();
      await look("approvals");
      const before = await places();
      const tap = () => page.touchscreen.tap(x + 20, y + 20);
      await tap();
      await page.getByRole("button", { name: "Undo" }).waitFor();
      await tap();
      await probe.investigate(fired("tap-d", "Disk full on d"));
      await see("Disk full on d");
      assert.deepEqual(await statuses(), ["proposed", "rejected", "proposed", "proposed"]);
      assert.deepEqual(await places(), before);
      await look("approvals-rejected");

      await page.getByRole("button", { name: "Undo" }).press("Enter");
      await until(async () => !await page.getByRole("button", { name: "Undo" }).count());
      assert.deepEqual(await statuses(), ["proposed", "proposed", "proposed", "proposed"]);
      const asked = page.waitForEvent("dialog");
      await click("Approve and run");
      assert.match((await asked).message(), /Disk full on c[^]*journalctl/);
      await see("It ran without an error");
      assert.deepEqual(await statuses(), ["proposed", "executed", "proposed", "proposed"]);
      assert.deepEqual(await places(), before);
      await look("approvals-approved");

      // Another page opens at its top, and the way back leads to the card that was left.
      const scrolled = () => page.$eval("main", (main) => main.scrollTop);
      const last = page.getByRole("link", { name: "Disk full on d" });
      await last.scrollIntoViewIfNeeded();
      const left = await scrolled();
      await click("Budget");
      await see("running total");
      assert.equal(await scrolled(), 0);
      await page.goBack();
      await last.waitFor();
      assert.ok(left > 0 && await scrolled() > 0);

      await probe.investigate(fired("tap-c-again", "Disk full on c"));
      await click("Runs");
      await page.getByRole("link", { name: "Disk full on c fired after fix" }).waitFor();
    });
  },

  async "a tap does nothing to a button that has just taken another's place"(open, probe) {
    const { proposals: [fix] } = await probe.investigate(fired("swap", "Disk full on e"));
    await probe.api("POST", `/v1/remediations/${fix.id}/reject`);
    await open(runAddress(probe, "swap"), async ({ page, see }) => {
      const undo = page.getByRole("button", { name: "Undo" });
      await undo.hover();
      await undo.click();
      await see("Approve and run");
      let asked = 0;
      page.on("dialog", () => asked++);
      await page.mouse.down({ clickCount: 2 });
      await page.mouse.up({ clickCount: 2 });
      await page.evaluate(() => {});
      assert.deepEqual([asked, (await probe.get(`/v1/remediations/${fix.id}`)).status], [0, "proposed"]);
    });
  },

  async "a tap does nothing to a row that has just been pushed down"(open, probe) {
    await open(`${probe.url}/ui#/runs`, async ({ page, see }) => {
      await page.locator(".row").first().waitFor();
      // From inside the page, since no test driver is sure to tap within a moment of the change.
      await page.$eval(".row", (row) => {
        const tap = () => {
          row.dispatchEvent(new PointerEvent("pointerdown", { pointerType: "touch", bubbles: true }));
          row.dispatchEvent(new MouseEvent("click", { detail: 1, bubbles: true, cancelable: true }));
        };
        new MutationObserver(tap).observe(row.parentElement, { childList: true });
      });
      await probe.investigate(fired("push", "Pushes the list down"));
      await see("Pushes the list down");
      assert.match(await page.locator("#toast").textContent(), /Tap again/);
      assert.ok(page.url().endsWith("#/runs"));
    });
  },

  async "eight tabs stay live over plain http, and share a draft"(open, probe) {
    const address = `${probe.url.replace("127.0.0.1", LAN_HOST)}/ui#/runs`;
    await open(address, async (first) => {
      await first.see("Start an investigation");
      assert.equal(await first.page.evaluate("isSecureContext"), false);
      const more = await Promise.all(Array.from({ length: 7 }, async () => {
        const tab = controls(await first.page.context().newPage());
        await tab.page.goto(address);
        await tab.see("Start an investigation");
        return tab;
      }));
      const tabs = [first, ...more];
      await probe.event(fired("tabs", "Seen in every tab"));
      await Promise.all(tabs.map(({ see }) => see("Seen in every tab")));
      await first.page.getByLabel("What should it look into?").fill("Typed once");
      await holds(tabs[7].page.getByLabel("What should it look into?"), "Typed once");
    }, {});
  },

  async "a page says that it is stale while requests hang, and a damaged draft does not stop it"(
    open,
    probe,
  ) {
    await open(`${probe.url}/ui#/runs//new`, async ({ page, see, look }) => {
      await page.getByLabel("What should it look into?").fill("Soon damaged");
      await page.evaluate(() => {
        for (const key of Object.keys(localStorage)) {
          if (key.includes("draft")) localStorage.setItem(key, "{");
        }
      });
      await page.clock.install();
      await page.reload();
      await see("Start an investigation");
      const held = await new Promise((resolve) => page.route(/v1\/changes/, resolve, { times: 1 }));
      await page.clock.fastForward(5000);
      await see("Reconnecting…");
      await look("reconnecting");
      await held.continue();
      await page.getByText("Reconnecting…").waitFor({ state: "hidden" });
    }, PHONE);
  },

  async "whatever is cut short says so"(open, probe) {
    await probe.investigate(fired("endless", "Endless search", { body: "word ".repeat(1000) }));
    await open(runAddress(probe, "endless"), async ({ page, see, click }) => {
      await page.getByText("403 steps").click();
      await see("Only the last 400 are kept");
      assert.match(await page.locator(".steps .output").last().innerText(), /^long .*…$/);
      await page.getByText("The alert, as briefed").click();
      await see(/word…/);
      assert.equal(await page.locator(".report > pre").innerText(), '{\n  "summary": "In JSON"\n}');

      await probe.investigate(fired("chatty", "Chatty fix"));
      await page.goto(runAddress(probe, "chatty"));
      await click("Approve and run");
      await see("It ran without an error");
      assert.match(await page.locator(".outcome .output").innerText(), /^…[\d\n]+9999\s*$/);
    });
  },

  async "an alert with no report is shown whole, and can be tried again"(open, probe) {
    const details = { body: "p99 is 4 s.", fields: { host: "shop-1" } };
    const { sessionKey: key } = (await probe.event(fired("slow", "Checkout is slow", details))).body;
    await open(runAddress(probe, "slow"), async ({ page, see, click, look }) => {
      await see("Investigating…");
      await see("host: shop-1");
      await look("run-running");
      await click("Stop");
      await see("stopped by an operator");
      await see("p99 is 4 s.");
      await look("run-stopped");
      await page.getByRole("button", { name: "Try again" }).press("Enter");
      await see("Investigating…");
      await probe.api("POST", `/sessions/${key}/stop`);
      await see("Tried again");
      assert.match((await probe.run(key)).turns[1].message, /^Investigate this alert[^]*p99 is 4 s/);
    });
  },

  async "the report and its fix stay open below follow-ups, and a failed fix is red"(open, probe) {
    const { session_key: key } = await probe.investigate(fired("doomed", "Doomed restart"));
    for (const message of ["One?", "Two?", "Three?"]) {
      await probe.api("POST", `/sessions/${key}/continue`, { message });
      await probe.runWhen(key);
    }
    await open(runAddress(probe, "doomed"), async ({ page, see, click, look }) => {
      await see("It is broken.");
      await look("run-waiting");
      await see("· One?");
      const isInView = (selector) =>
        page.$eval(selector, (one) => one.getBoundingClientRect().top < innerHeight - 100);
      assert.equal(await isInView("#turn-3"), false);
      await click("Latest");
      await until(() => isInView("#turn-3"));
      await look("run-follow-ups");
      await click("Approve and run");
      await see("step 1 exited with 1");
      await page.locator("article .badge.bad", { hasText: "fix failed" }).waitFor();
      await look("run-fix-failed");
      await click("All runs");
      await page.getByRole("link", { name: "Doomed restart fix failed" }).waitFor();
    });
  },

  async "tables, nested lists, emphasis and quotations are drawn as they were meant"(open, probe) {
    await probe.investigate(fired("markdown", "Markdown report"));
    await open(runAddress(probe, "markdown"), async ({ page, see, look }) => {
      await see("And within it.");
      const texts = (selector) => page.locator(`.report .prose ${selector}`).allInnerTexts();
      assert.deepEqual(await texts("td"), ["up | sort or a | b", "12", '{app="db"} |= "error"\ntwice', "3"]);
      assert.deepEqual(await texts(":is(strong, em, del)"), ["replica", "behind", "not down"]);
      assert.deepEqual(await texts("ol ul ul li"), ["and deeper"]);
      assert.equal((await texts("> ol > li > ul")).length, 2);
      assert.deepEqual(await texts("blockquote p"), ["Quoted\non two lines.", "And within it."]);
      await see("by ~5 to 9~ s: *not emphasis*.");
      await see(MARKDOWN.split("\n").at(-1));
      await look("run-markdown");
    });
  },

  async "the list pages and counts, the search finds what is shown, and a re-fire comes first"(open, probe) {
    const lag = (id, level) => fired(id, "Replication lag on pg-2", { level, fields: { host: "fra-db-07" } });
    await probe.investigate(lag("lag-1", "high"));
    await Promise.all(Array.from({ length: 100 }, (_, at) => probe.event(fired(`f${at}`, `Filler ${at}`))));
    await until(async () => (await probe.get("/healthz")).active_runs === 0);
    const total = (await probe.get("/v1/runs?limit=1000")).length;
    await open(`${probe.url}/ui`, async ({ page, see, click, look }) => {
      await see(`1–100 of ${total} runs`);
      await click("Older");
      await see(`101–${total} of ${total} runs`);
      await look("runs-older");
      const row = page.getByRole("link", { name: "Replication lag on pg-2" });
      assert.match(await row.innerText(), /high[^]*\d:\d\d/);
      for (const words of ["lag pg-2", "HIGH lag", "pg-2 reported", "host: fra-db-07"]) {
        await page.getByLabel("Search runs").fill(`${words} nowhere`);
        await see("None has all of these words.");
        await page.getByLabel("Search runs").fill(words);
        await see("1 match");
        assert.ok(await row.isVisible(), words);
      }
      await look("runs-search");
      await page.getByLabel("Search runs").fill("filler");
      await see("100 matches");
      await page.getByLabel("Search runs").fill("");
      await probe.investigate(lag("lag-2", "critical"));
      await until(async () =>
        /pg-2[^]*critical[^]*fired again/.test(await page.locator(".row").first().innerText())
      );
      await see(`1–100 of ${total} runs`);
      await look("runs");
      await click("New");
      await see("Start an investigation");
      await look("new-run");
    });
  },
};

/** This service has a Cyrillic token and a small budget. */
const TOKEN = "пароль-2031";
const STEPS_OVER_BUDGET = {
  async "any token gets an answer, and a link survives the sign-in"(open, probe) {
    await open(runAddress(probe, "refused"), async ({ page, see, look, signIn }) => {
      await page.getByLabel("HOOKPROBE_TOKEN").waitFor();
      await look("sign-in");
      await signIn(`“${TOKEN}”`);
      await see("It has quotation marks in it");
      await page.reload();
      await see("It has quotation marks in it");
      await look("sign-in-refused");
      await signIn("ещлут");
      await see("check the keyboard's layout");
      await signIn("pasted ".repeat(20_000));
      await see("far too long");
      await signIn(TOKEN);
      await see("Payments are failing");
      await page.goto(`${probe.url}/ui#/runs/%E0`);
      await see("The address is damaged");
      await look("bad-address");
      await page.goto(runAddress(probe, "none"));
      await see("It may have been deleted");

      // A proxy that chokes on the token leaves the way out open.
      await page.route(/\/v1\//, (route) => route.fulfill({ status: 400, body: "" }));
      await page.reload();
      await see("(HTTP 400)");
      await page.getByRole("button", { name: "Sign out" }).waitFor();
    }, { ...PHONE, token: "" });
  },

  async "a refused alert is shown whole and can be investigated, and the budget says until when"(
    open,
    probe,
  ) {
    await open(runAddress(probe, "refused"), async ({ page, see, click, look }) => {
      await see("5xx is at 31% since the deploy.");
      await see("host: pay-3");
      await look("run-refused");
      await click("Budget spent");
      await see(/New alerts are not investigated until .*\d:\d\d/);
      await see("in 24 h");
      assert.deepEqual(await page.locator(".scale > *").allInnerTexts(), [
        "$0.40",
        "$0.30",
        "$0.20",
        "$0.10",
        "$0.00",
      ]);
      await look("budget");
      await page.getByText("In figures").click();
      await page.getByRole("cell", { name: "$0.34" }).waitFor();
      await look("budget-chart");
      await page.goBack();
      await click("Investigate anyway");
      await see("A short spike that has passed");
      await look("run-investigated-anyway");
      await page.getByText("The alert, as briefed").click();
      await see(/Investigate this alert[^]*5xx is at 31%/);
      // This service's callback is down, so nobody was told.
      await page.locator("article .badge.bad", { hasText: "not delivered" }).waitFor();
    }, { ...PHONE, token: TOKEN });
  },
};

scratchTest("on call with a phone", (scratch, t) =>
  withBrowser(scratch, async (browser) => {
    const probe = await startWithFix(scratch, { AUTO_DISTILL_MAX: 20 }, ...SCRIPTS);
    const openProfile = (address, body, options) => inConsole(browser, address, options, body);
    // A new profile costs more than most steps, so only those that give options get one.
    await inConsole(browser, `${probe.url}/ui`, PHONE, async (tab) => {
      await tab.see("Sign out");
      await tab.page.goto(`${probe.url}/ui/icon.svg`);
      async function open(address, body, options) {
        if (options) return openProfile(address, body, options);
        await tab.page.goto(address);
        // Leaving makes the next step load the console anew.
        await body(tab).finally(() => tab.page.goto(`${probe.url}/ui/icon.svg`));
      }
      for (const [name, step] of Object.entries(STEPS)) await t.step(name, () => step(open, probe));
    });

    const { url } = Object.assign(await receiver(), { status: 503 });
    const tight = await startWithFix(scratch, { TOKEN, BUDGET_USD: 0.3, WORKDIR: "tight", RETURN_URL: url });
    await tight.event(fired("paid", "Disk full on a"));
    await until(async () => (await tight.get("/healthz")).active_runs === 0);
    const details = { body: "5xx is at 31% since the deploy.", fields: { host: "pay-3" } };
    await tight.event(fired("refused", "Payments are failing", details));
    for (const [name, step] of Object.entries(STEPS_OVER_BUDGET)) {
      await t.step(name, () => step(openProfile, tight));
    }
  }), { needs: ["chromium"] });
