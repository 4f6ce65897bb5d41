import type { Env } from "../store/host.ts";
import { bold, columns, dim, type Output } from "../terminal/output.ts";
import { commandHelp, PERMISSIONS } from "./help.ts";
import { planRun } from "./plan.ts";
import { isHelpFlag, route } from "./route.ts";

/** Runs in the launcher, since only that can work out another command's grant. */
export async function showPermissions(words: readonly string[], env: Env, out: Output): Promise<void> {
  const rest = words.filter((word) => word !== "--json");
  if (rest.length === 0 || isHelpFlag(rest[0])) return out.line(commandHelp(PERMISSIONS));
  const routed = await route(rest, true);
  if ("help" in routed) return out.line(routed.help);
  const { permissions } = planRun(routed, env).grant;
  if (words.includes("--json")) return out.json(permissions);
  const rows = (["read", "write", "net", "run", "env"] as const).flatMap((kind) => {
    const [first = dim("none"), ...others] = permissions[kind];
    return [[bold(kind), first], ...others.map((entry) => ["", entry])];
  });
  out.line(columns(rows));
}
