import { checkOutput } from "../../security/check_output.ts";
import { UsageError } from "../../refusal.ts";
import { count } from "../../text/strings.ts";
import type { Context } from "../command.ts";
import { columns, green, red, yellow } from "../../terminal/output.ts";
import { readInput } from "../stdin.ts";

const MAX_INPUT_BYTES = 32 << 20;
const MAX_LISTED = 50;

interface Input {
  input: string | undefined;
  file: string | undefined;
  redact: boolean;
  json: boolean;
}

export async function checkOutputCommand(
  { input, file, redact, json }: Input,
  context: Context,
): Promise<number> {
  if (input !== undefined && file !== undefined) {
    throw new UsageError("Two inputs were given", "Name one file.");
  }
  const { out } = context;
  const text = await readInput(context, input ?? file, MAX_INPUT_BYTES);
  const verdict = checkOutput(text);
  const { gate, findings, redacted } = verdict;
  if (json) out.json(verdict);
  else if (redact) out.write(redacted ?? text);
  else if (findings.length === 0) out.line(`${green("pass")}: nothing found`);
  else {
    const listed = findings.slice(0, MAX_LISTED);
    const rows = listed.map(({ line, category, rule }) => [`line ${line}`, category, rule]);
    out.line(`${(gate === "fail" ? red : yellow)(gate)}: ${count(findings.length, "finding")}`);
    out.line(columns(rows, "  "));
    if (findings.length > MAX_LISTED) {
      out.line(`  and ${findings.length - MAX_LISTED} more; --json lists all`);
    }
  }
  return gate === "pass" ? 0 : 1;
}
