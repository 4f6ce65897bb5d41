import { runChecks } from "../../app/doctor/doctor.ts";
import { countWaiting, findWaiting } from "../../app/review/waiting.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { reportFindings } from "../findings.ts";

export async function doctor({ json }: { json: boolean }, context: Context): Promise<number> {
  const code = reportFindings(context, await runChecks(context), json);
  const waiting = json ? 0 : countWaiting(await findWaiting(context));
  if (waiting > 0) {
    context.out.line(`\n${count(waiting, "item waits", "items wait")} for you in \`keryx inbox\`.`);
  }
  return code;
}
