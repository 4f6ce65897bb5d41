// The investigator's console in Chromium. With KERYX_SCREENSHOTS set to a folder, each page is also saved there,
// light and dark, and a phone's page also at a desktop's width.
import assert from "node:assert/strict";
import { join } from "node:path";
import { chromium } from "playwright-core";
import disk from "../../src/probe/runtimes/rehearsals/disk.json" with { type: "json" };
import general from "../../src/probe/runtimes/rehearsals/general.json" with { type: "json" };
import { findProgram } from "../../src/sandbox/resolve.ts";
import { alert, scripts, SLOW, startProbe, TOKEN } from "./probe.js";

/** A name for loopback that the browser takes for a host on the LAN, so a page there is no secure context. */
export const LAN_HOST = "probe.test";

const ARGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
  `--host-resolver-rules=MAP ${LAN_HOST} 127.0.0.1`,
];

export const PHONE = { viewport: { width: 390, height: 720 }, isMobile: true, hasTouch: true };

export const fired = (id, title, more) =>
  alert(id, { title, level: "critical", source: "alertmanager", ...more });

/** A service whose disk alerts propose a fix that it may run. `more` are further replay scripts. */
export function startWithFix(scratch, settings, ...more) {
  scratch.write("bin/journalctl", "#!/bin/sh\necho 'Vacuuming done, freed 34.2G.'\n", 0o755);
  scratch.write("allow", "journalctl --vacuum-size=\\d+G\nfalse\nseq 9999");
  const played = scripts(scratch, { ...general, cost_usd: 0.21 }, { ...disk, cost_usd: 0.34 }, SLOW, ...more);
  const env = { PATH: `${scratch.path("bin")}:${scratch.env.PATH}` };
  return startProbe(scratch, { ...played, REMEDIATION_ALLOWLIST: "allow", ...settings }, { env });
}

export async function withBrowser(scratch, body) {
  const executablePath = findProgram("chromium", scratch.env, scratch.dir);
  const browser = await chromium.launch({ executablePath, args: ARGS, env: scratch.env });
  try {
    await body(browser);
  } finally {
    await browser.close();
  }
}

async function photograph(page, stem) {
  const size = page.viewportSize();
  for (const width of new Set([size.width, 1180])) {
    await page.setViewportSize({ ...size, width });
    for (const colorScheme of ["dark", "light"]) {
      await page.emulateMedia({ colorScheme });
      await page.screenshot({ path: `${stem}-${width}-${colorScheme}.png` });
    }
  }
  await page.setViewportSize(size);
}

/** Fails if the page scrolls sideways. A phone is also tried at the narrowest width. */
async function look(page, name) {
  const folder = Deno.env.get("KERYX_SCREENSHOTS");
  if (folder) await photograph(page, join(folder, name));
  const size = page.viewportSize();
  for (const width of size.width === PHONE.viewport.width ? [320, size.width] : [size.width]) {
    await page.setViewportSize({ ...size, width });
    const widths = await page.$$eval(
      "html, header, main, aside, article",
      (all) => all.map((one) => one.scrollWidth - one.clientWidth),
    );
    assert.equal(Math.max(...widths), 0, `${name} scrolls sideways at ${width} px`);
  }
}

export function controls(page) {
  return {
    page,
    see: (text) => page.getByText(text).filter({ visible: true }).first().waitFor(),
    click: (name) => page.getByRole("link", { name }).or(page.getByRole("button", { name })).first().click(),
    look: (name) => look(page, name),
    async signIn(token) {
      await page.getByLabel("HOOKPROBE_TOKEN").fill(token);
      await page.keyboard.press("Enter");
    },
  };
}

/** Opens `address` in a new profile and signs in. Any error in a page, or request elsewhere, fails the test. */
export async function inConsole(browser, address, { token = TOKEN, ...options }, body) {
  const context = await browser.newContext(options);
  context.setDefaultTimeout(60_000);
  const faults = [];
  context.on("weberror", (error) => faults.push(error.error().message));
  context.on("console", (line) => /Content Security|Trusted/.test(line.text()) && faults.push(line.text()));
  context.on("request", (sent) => sent.url().startsWith(new URL(address).origin) || faults.push(sent.url()));
  context.on("dialog", (dialog) => dialog.accept());
  try {
    const tab = controls(await context.newPage());
    await tab.page.goto(address);
    if (token) await tab.signIn(token);
    await body(tab);
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
  }
}
