import type { Target } from "../plan.ts";

export interface Finding {
  /** A stable kebab-case name. */
  check: string;
  /** An `error` is something installed that does not work. A `warning` may be as the person wants it. */
  severity: "error" | "warning";
  runtime?: string;
  path: string;
  message: string;
  remedy: string;
}

export const UPDATE = "Run `keryx update`.";

/** Makes the errors of one surface. `path` is the name of its file. */
export function surfaceErrors({ client }: Target, path: string) {
  return (check: string, message: string, remedy: string): Finding => (
    { severity: "error", runtime: client.id, path, check, message, remedy }
  );
}

export function installCommand({ client, surface, scope }: Target): string {
  const more = scope === "local" ? "" : ` --scope ${scope}`;
  return `\`keryx integrations install --runtime ${client.id} --surface ${surface}${more}\``;
}
