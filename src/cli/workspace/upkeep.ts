// The commands for the receipts and the ranking policy.
import { refuseAgentShell } from "../../security/consent.ts";
import { displayPath } from "../../store/roots.ts";
import { dim, green, wrap } from "../../terminal/output.ts";
import { count } from "../../text/strings.ts";
import { checkReadiness } from "../../workspace/policy/readiness.ts";
import { rollBack } from "../../workspace/policy/rollback.ts";
import { rotateReceipts, verifyReceipts } from "../../workspace/receipts/ledger.ts";
import type { Context } from "../command.ts";

export async function verify({ json }: { json: boolean }, context: Context): Promise<void> {
  const { out } = context;
  const result = await verifyReceipts(context, (checked) => out.progress(`${checked} receipts checked`));
  if (json) return out.json(result);
  out.line(`${green("Verified")} ${count(result.recordCount, "receipt")}.`);
  if (result.recordCount > 0) out.line(dim(`Head: ${result.headHash}`));
  if (result.tornTail) {
    out.note(wrap(
      `Line ${result.tornTail.line} is incomplete, as after a full disk or a crash. ` +
        "The read that it records returned nothing, so no receipt is lost. The next read removes the line.",
    ));
  }
  if (!result.rebuiltAt) return;
  out.note(wrap(
    `The checkpoint was missing at ${result.rebuiltAt}. ` +
      "Receipts removed from the end before then cannot be detected.",
  ));
}

export async function rotate({ json }: { json: boolean }, context: Context): Promise<void> {
  refuseAgentShell(context, "workspace receipts rotate");
  const moved = (await rotateReceipts(context)).map((path) => displayPath(context.roots, path));
  if (json) return context.out.json({ ok: true, moved });
  context.out.line(moved.length > 0 ? `Set aside:\n  ${moved.join("\n  ")}` : "There are no receipts.");
}

export async function readiness(_: unknown, context: Context): Promise<number> {
  const readiness = await checkReadiness(context);
  context.out.json(readiness);
  return readiness.integrityReady ? 0 : 1;
}

export function rollback(_: unknown, context: Context): void {
  context.out.json({ enabled: false, killSwitch: true, changed: rollBack(context) });
}
