import { RunbookEditor } from "../../probe/runbooks/editor.ts";
import type { SkillInfo } from "../../probe/runbooks/library.ts";
import { readSettings } from "../../probe/settings.ts";
import { createProbeContext, utcMinute } from "../../probe/context.ts";
import { refuseAgentShell } from "../../security/consent.ts";
import { count, decode } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { bold, columns, dim, red, yellow } from "../../terminal/output.ts";

export function openRunbooks(context: Context) {
  const settings = readSettings(context.env, context.roots);
  const probe = createProbeContext(context, settings, (message) => context.out.note(message));
  const editor = new RunbookEditor(probe);
  return { probe, editor, library: editor.library };
}

function describeState({ problem, reviewed, loaded }: SkillInfo): string {
  const review = problem ? red("has an error") : reviewed ? "reviewed" : yellow("unreviewed");
  return loaded ? review : `${review}, not loaded`;
}

export function list({ json }: { json: boolean }, context: Context): void {
  const { out } = context;
  const skills = openRunbooks(context).library.list();
  if (json) return out.json({ skills });
  if (skills.length === 0) {
    return out.note("No runbooks yet. With HOOKPROBE_AUTO_DISTILL_MAX set, finished runs write them.");
  }
  const rows = skills.map((
    skill,
  ) => [bold(skill.name), dim(skill.layer), count(skill.cases, "case"), describeState(skill)]);
  out.line(columns(rows));
  for (const { problem } of skills) if (problem) out.note(problem);
}

export function show(
  { name, stamp, json }: { name: string; stamp?: string; json: boolean },
  context: Context,
): void {
  const { library } = openRunbooks(context);
  const content = stamp
    ? decode(library.version(name, stamp))
    : context.system.readText(library.get(name).manifest) ?? "";
  if (json) context.out.json({ name, stamp: stamp ? Number(stamp) : null, content });
  else context.out.write(content);
}

export function history({ name, json }: { name: string; json: boolean }, context: Context): void {
  const { library } = openRunbooks(context);
  const versions = library.history(name);
  if (versions.length === 0) library.get(name);
  if (json) return context.out.json({ name, versions });
  if (versions.length === 0) return context.out.note(`${name} has no earlier version.`);
  const rows = versions.map((
    { stamp, bytes },
  ) => [bold(`${stamp}`), `replaced ${utcMinute(stamp)}`, count(bytes, "byte")]);
  context.out.line(columns(rows));
}

export async function restore(
  { name, stamp, json }: { name: string; stamp: string; json: boolean },
  context: Context,
): Promise<void> {
  // Restoring marks the text as reviewed.
  refuseAgentShell(context, "probe runbook restore");
  await openRunbooks(context).editor.restore(name, stamp);
  if (json) context.out.json({ ok: true, name, stamp: Number(stamp) });
  else context.out.line(`Restored ${name} to version ${stamp}. The text it replaced is in its history.`);
}
