import { join } from "pathe";
import {
  type Check,
  checkDestinations,
  checkModel,
  checkSettings,
  toFailedChecks,
} from "../../probe/check.ts";
import { createProbeContext } from "../../probe/context.ts";
import { listNotices, type Notice } from "../../probe/notices.ts";
import { demoFolder, parseSettings } from "../../probe/settings.ts";
import { checkSources } from "../../probe/sources/check.ts";
import { Refusals, toRefusals } from "../../refusal.ts";
import { randomHex } from "../../store/digest.ts";
import { dim, green, type Output, red, wrap, yellow } from "../../terminal/output.ts";
import type { Context } from "../command.ts";
import { openRuntime } from "./runtimes.ts";

const MARKS = { ok: green("✓"), failed: red("✗"), off: dim("-") };

function print(out: Output, checks: readonly Check[], notices: readonly string[]): void {
  for (const { name, status, detail, hint } of checks) {
    out.line(`${MARKS[status]} ${name}: ${detail}`);
    if (hint) out.line(wrap(hint, "    "));
  }
  if (notices.length) out.line("");
  for (const text of notices) out.line(`${yellow("!")} ${text}`);
}

export async function check({ json }: { json: boolean }, context: Context): Promise<number> {
  const { out, roots, system } = context;
  const { settings, problems } = parseSettings(context.env, roots);
  // A folder of its own, so that the check leaves no run and can stand beside a running service.
  const workdir = join(demoFolder(roots), randomHex(6));
  const notices: string[] = [];
  const probe = createProbeContext(
    // With its retries, the client would hide a wrong key or address behind the timeout.
    { ...context, env: { ...context.env, CLAUDE_CODE_MAX_RETRIES: "0" } },
    {
      ...settings,
      workdir,
      isWorkdirNamed: true,
      agentEnv: [...settings.agentEnv, "CLAUDE_CODE_MAX_RETRIES"],
    },
    (message) => notices.push(message),
  );
  let startupNotices: Notice[] = [];
  try {
    startupNotices = listNotices(probe);
  } catch (error) {
    // An allowlist that cannot be read stops the service's start, as a malformed value does.
    problems.push(...toRefusals(error));
  }
  let checks = toFailedChecks("settings", new Refusals(problems));
  if (problems.length === 0) {
    if (!json) out.note("Testing the model, the data sources, the callback and Slack…");
    system.mkdir(workdir, 0o700);
    const results = await Promise.all([
      checkSettings(settings, roots),
      openRuntime(probe).then(
        (runtime) => checkModel(probe, runtime),
        (error) => toFailedChecks("model", error),
      ),
      checkSources(probe),
      ...checkDestinations(probe),
    ]).finally(() => system.remove(workdir, { recursive: true }));
    checks = results.flat().map((result) => ({ ...result, detail: probe.redact(result.detail) }));
    const isNew = ({ topic, text }: Notice) =>
      topic !== "runtime" && !checks.some(({ detail }) => detail === text);
    notices.push(...startupNotices.filter(isNew).map(({ text }) => text));
  }
  const ok = checks.every(({ status }) => status !== "failed");
  if (json) out.json({ ok, checks, notices });
  else print(out, checks, notices);
  return ok ? 0 : 1;
}
