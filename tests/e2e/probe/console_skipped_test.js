import assert from "node:assert/strict";
import { fired, inConsole, PHONE, withBrowser } from "../../support/console.js";
import { startProbe } from "../../support/probe.js";
import { scratchTest } from "../../support/scratch.js";

scratchTest("the console shows skipped alerts as they arrive, and the way out", async (scratch) => {
  const probe = await startProbe(scratch);
  const address = `${probe.url}/ui`;
  await withBrowser(
    scratch,
    (browser) =>
      inConsole(browser, address, PHONE, async ({ page, see, click, look }) => {
        await see("No runs");
        for (const _ of [1, 2]) await probe.event(fired("a", "Checkout errors above 5%", { level: "page" }));
        await see("1 skipped alert");
        await probe.event(fired("b", `<img src=x> ${"wide".repeat(30)}`, { level: undefined }));
        await probe.investigate(fired("c", "Disk almost full on db-1"));
        await see("1 run");
        await look("runs-with-skipped");
        await click("2 skipped alerts");
        await see("HOOKPROBE_ESCALATE_LEVELS=critical,high,page");
        const [unlabelled, paging] = await page.locator("article section").allInnerTexts();
        assert.match(unlabelled, /^No level[^]*severity label[^]*<img src=x> wide/);
        assert.match(paging, /^page[^]*Checkout errors above 5%[^]*sent 2 times/);
        await look("skipped");
      }),
  );
}, { needs: ["chromium"] });
