import { basename } from "pathe";
import { exportRunbook, installSkill, type Transfer } from "../../probe/runbooks/transfer.ts";
import { MAX_ZIP_BYTES } from "../../probe/runbooks/zip.ts";
import { inputNotFound } from "../../refusal.ts";
import { refuseAgentShell } from "../../security/consent.ts";
import { displayPath } from "../../store/roots.ts";
import { yellow } from "../../terminal/output.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { openRunbooks } from "./runbook.ts";

interface Flags {
  force: boolean;
  json: boolean;
}

function report(
  { out, roots }: Context,
  verb: string,
  done: Transfer,
  reviewed: boolean,
  json: boolean,
): void {
  if (json) return out.json({ ok: true, ...done, reviewed });
  for (const { path, location, severity, message } of done.findings) {
    out.note(`${yellow(severity)} ${path}:${location.line}: ${message}`);
  }
  out.line(`${verb} ${count(done.files.length, "file")} to ${displayPath(roots, done.dir)}`);
  if (done.kept.length) {
    out.note(
      `Kept ${count(done.kept.length, "file")} that this version lacks. Delete any that you do not need:`,
    );
    for (const path of done.kept) out.note(`  ${path}`);
  }
  if (!reviewed) out.note(`Nobody has reviewed it. Read it: keryx probe runbook show ${done.name}`);
}

export async function exportCommand(
  { name, force, json }: Flags & { name: string },
  context: Context,
): Promise<void> {
  const { probe, library } = openRunbooks(context);
  const { reviewed } = library.describe(library.get(name));
  // Text that came from an alert reaches the project's agents only by a person's hand.
  if (!reviewed) refuseAgentShell(context, "probe runbook export");
  report(context, "Exported", await exportRunbook(probe, library, name, force), reviewed, json);
}

export async function install(
  input: Flags & { archive: string; name?: string },
  context: Context,
): Promise<void> {
  const { probe, editor } = openRunbooks(context);
  const zip = context.system.readBytes(context.path(input.archive), MAX_ZIP_BYTES);
  if (!zip) throw inputNotFound(input.archive);
  const done = await installSkill(probe, editor, zip, { ...input, archive: basename(input.archive) });
  report(context, "Installed", done, false, input.json);
}
