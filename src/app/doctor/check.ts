import type { Finding } from "../../integrations/checks.ts";
import type { Refusal } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";

/** A refusal that a check throws is its finding. */
export type Check = (host: Host) => Finding[] | Promise<Finding[]>;

export function error(check: string, message: string, remedy: string, path = ""): Finding {
  return { check, severity: "error", path, message, remedy };
}

export function warning(...parts: Parameters<typeof error>): Finding {
  return { ...error(...parts), severity: "warning" };
}

export function refusalToFinding({ reason, message, hint, path }: Refusal): Finding {
  return error(reason, message, hint, path);
}
