import { allowFinding, pinServers } from "../../security/audit/baseline.ts";
import { digestServer } from "../../security/audit/config/mcp.ts";
import { serversIn } from "../../security/audit/config/read.ts";
import { isConfigPath } from "../../security/audit/kinds.ts";
import { isCalendarDay } from "../../store/days.ts";
import { baselinePath } from "../../store/layout.ts";
import { baselineScope, harnessPaths } from "../../security/audit/paths.ts";
import { refuseAgentShell } from "../../security/consent.ts";
import { corruptRecord } from "../../store/records.ts";
import { errorMessage, UsageError } from "../../refusal.ts";
import { displayPath, type Scope } from "../../store/roots.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";

interface AllowInput {
  id: string;
  reason: string;
  expires: string | undefined;
  scope: Scope | undefined;
  json: boolean;
}

function parseExpiry(given: string | undefined, now: Date): string | undefined {
  if (given === undefined) return undefined;
  // `Date.parse` alone takes February 31 for a day in March, and a stray word for a month.
  const day = /^\d{4}-\d\d-\d\d(?=$|[T ]\d\d:)/.exec(given)?.[0];
  if (day && isCalendarDay(day) && Date.parse(given) > now.getTime()) {
    return new Date(given).toISOString();
  }
  throw new UsageError(`--expires ${given} is not a date in the future`, "Write it as YYYY-MM-DD.");
}

export async function allow(input: AllowInput, context: Context): Promise<void> {
  const { roots, out } = context;
  refuseAgentShell(context, "security allow");
  const findingId = input.id.toLowerCase();
  const justification = input.reason.trim();
  if (!/^[\da-f]{16}$/.test(findingId)) {
    throw new UsageError(
      `${input.id} is not a finding's id`,
      "Copy all 16 characters from the audit's output.",
    );
  }
  if (!justification) throw new UsageError("--reason is empty", "Say why the finding is safe.");
  const entry = { findingId, justification, expiresAt: parseExpiry(input.expires, context.now()) };
  const scope = baselineScope(roots, input.scope);
  await allowFinding(context, scope, entry);
  const path = displayPath(roots, baselinePath(roots, scope));
  if (input.json) out.json({ ok: true, path, entry });
  else out.line(`Allowed ${findingId} in ${path}`);
}

export async function pinMcp(
  { scope, json }: { scope: Scope; json: boolean },
  context: Context,
): Promise<void> {
  const { roots, system, out } = context;
  refuseAgentShell(context, "security pin-mcp");
  const servers = harnessPaths(roots, scope).filter(isConfigPath).flatMap((path) => {
    const text = system.readText(path) ?? "";
    try {
      return serversIn(displayPath(roots, path), text);
    } catch (error) {
      throw corruptRecord({ corrupt: "audit-incomplete" }, path, errorMessage(error));
    }
  });
  const mcpServers = Object.fromEntries(servers.map((server) => [server.key, digestServer(server)]));
  await pinServers(context, scope, mcpServers);
  if (json) return out.json({ ok: true, mcpServers });
  for (const { key } of servers) out.line(key);
  out.note(`Pinned ${count(servers.length, "server")} in ${displayPath(roots, baselinePath(roots, scope))}`);
}
