import assert from "node:assert/strict";
import { inConsole, PHONE, withBrowser } from "../../support/console.js";
import { matrix, mockSource } from "../../support/monitoring.js";
import { startProbe } from "../../support/probe.js";
import { scratchTest } from "../../support/scratch.js";

const MARKUP = "<img src=x onerror=alert(1)>";
const MEMORY = `sum by (pod) (container_memory_working_set_bytes{namespace="shop",container!="${MARKUP}"})`;
const pod = (name) => ({
  pod: `checkout-7d9f8b6c5-${name}`,
  image: `example.com/shop/${"checkout".repeat(9)}`,
});
const SERIES = {
  disk_used_percent: [
    [{ __name__: "disk_used_percent", instance: "db-1" }, (step) => 61 + Math.max(0, step - 54) / 2],
    [{ __name__: "disk_used_percent", instance: "db-2" }, () => 20],
  ],
  [MEMORY]: [
    [pod("a"), (step) => step > 50 && step < 60 ? undefined : 4e8 + (step % 61) * 2.9e7],
    [pod("b"), (step) => 9e8 + Math.sin(step / 9) * 1e8],
    [pod(MARKUP), (step) => step === 30 ? 15e8 : undefined],
  ],
};

scratchTest("the report page draws the alert's series, on a phone and on a desktop", async (scratch) => {
  const prometheus = await mockSource((url) => matrix(url, ...SERIES[url.searchParams.get("query")] ?? []));
  const probe = await startProbe(scratch, {
    PROMETHEUS_URL: prometheus.url,
    ALERTMANAGER_TOKEN: "for-alerts",
  });
  async function fire(alertname, expression, labels) {
    const generatorURL = `${prometheus.url}/graph?${new URLSearchParams({ "g0.expr": expression })}&g0.tab=1`;
    const alerts = [{ labels: { alertname, severity: "critical", ...labels }, generatorURL }];
    await probe.send("POST", "/hooks/alertmanager", JSON.stringify({ alerts }), {
      Authorization: "Bearer for-alerts",
    });
    const { session_key } = (await probe.get("/v1/runs")).find((run) =>
      JSON.stringify(run).includes(alertname)
    );
    await probe.runWhen(session_key);
    return `${probe.url}/ui#/runs/${encodeURIComponent(session_key)}`;
  }
  const disk = await fire("DiskFull", "disk_used_percent > 90", { instance: "db-1" });
  const memory = await fire("MemoryHigh", `${MEMORY} > 2e9`);
  const empty = await fire("JobMissing", "absent(up)");

  await withBrowser(scratch, async (browser) => {
    for (const options of [PHONE, { viewport: { width: 1280, height: 900 }, colorScheme: "dark" }]) {
      await inConsole(browser, disk, options, async ({ page, see, look }) => {
        const texts = (selector) => page.locator(`.series ${selector}`).allTextContents();
        async function show(text, name) {
          await see(text);
          await page.locator(".series").scrollIntoViewIfNeeded();
          await look(name);
        }
        await show("1 of 2 series", "series-disk");
        assert.deepEqual(await texts(".scale span"), ["100", "90", "80", "70", "60"]);
        assert.deepEqual((await texts("li")).slice(0, 2), [
          '94 disk_used_percent{instance="db-1"}',
          "90 threshold",
        ]);
        // From 61 to 94 on that scale, where the top is 0 and the bottom 100.
        assert.match(await page.locator("path.line").getAttribute("d"), /^M0,97\.50h0L.*L120,15\.00$/);

        await page.goto(memory);
        await show("2G threshold", "series-memory");
        assert.deepEqual(await texts("figcaption code"), [MEMORY]);
        assert.equal((await texts("li"))[1], '969M {pod="checkout-7d9f8b6c5-b"}');
        const pieces = await page.$$eval(
          "path.line",
          (all) => all.map((one) => one.getAttribute("d").split("M").length - 1),
        );
        assert.deepEqual([pieces, await page.locator(".series img").count()], [[2, 1, 1], 0]);

        await page.goto(empty);
        await page.getByRole("heading", { name: "JobMissing" }).waitFor();
        assert.equal(await page.locator(".series").count(), 0);
      });
    }
  });
}, { needs: ["chromium"] });
