import { runChecks } from "../../app/doctor/doctor.ts";
import type { Context } from "../command.ts";
import { reportFindings } from "../findings.ts";

export async function doctor({ json }: { json: boolean }, context: Context): Promise<number> {
  return reportFindings(context, await runChecks(context), json);
}
