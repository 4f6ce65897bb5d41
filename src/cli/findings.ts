import type { Finding } from "../integrations/checks.ts";
import { red, wrap, yellow } from "../terminal/output.ts";
import type { Context } from "./command.ts";

/** Prints what a doctor found, errors first, and returns the exit code. */
export function reportFindings({ out, roots }: Context, findings: readonly Finding[], json: boolean): number {
  const errors = findings.filter(({ severity }) => severity === "error");
  const ordered = [...errors, ...findings.filter(({ severity }) => severity !== "error")];
  if (json) out.json({ ok: errors.length === 0, findings: ordered });
  else if (findings.length === 0) out.line("No problem found.");
  else {
    const paragraphs = ordered.map(({ check, severity, message, remedy }) => {
      const text = roots.project === "/" ? message : message.replaceAll(`${roots.project}/`, "");
      return `${(severity === "error" ? red : yellow)(`${severity}: ${check}`)}\n${wrap(text, "  ")}\n${
        wrap(remedy, "  ")
      }`;
    });
    out.line(paragraphs.join("\n\n"));
  }
  return errors.length ? 1 : 0;
}
