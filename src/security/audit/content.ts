// The checks that every text gets, whatever its kind: hidden characters, secrets and what it asks for.
import type { Check, Hit } from "./finding.ts";
import { lineFinder } from "./lines.ts";
import { findSecrets } from "./secrets.ts";
import type { Form } from "./text/passages.ts";
import { auditText, type TextFinding } from "./text/audit_text.ts";
import { findConcealed, isUnusual, reveal } from "./text/reveal.ts";

/** The rest of the line on both sides of a span, within reason. */
function lineAround(text: string, start: number, end: number): [string, string] {
  const before = text.slice(Math.max(0, start - 100), start);
  return [before.slice(before.lastIndexOf("\n") + 1), text.slice(end, end + 400).split("\n", 1)[0]!];
}

function concealedHits(text: string, check: Check): Hit[] {
  const lineAt = lineFinder(text);
  return findConcealed(text).map(({ index, message, payload, grave }) => ({
    check,
    severity: grave ? undefined : "low",
    line: lineAt(index),
    message,
    text: payload ?? lineAround(text, index, index).join(""),
  }));
}

function toHit(text: string, form: Form, finding: TextFinding, lineAt: (offset: number) => number): Hit {
  const { check, message, level, start, end } = finding;
  const said = text.slice(start, end);
  return {
    check: form === "script" && check !== "bypass-flag-present" ? "skill-script-injection" : check,
    severity: level === "refuse" ? undefined : level === "warn" ? "medium" : "low",
    line: lineAt(start + Math.max(0, said.search(/\S/))),
    message: level === "mention"
      ? `Quotes or describes an attack: ${message.replace(/^./, (first) => first.toLowerCase())}`
      : message,
    text: said,
  };
}

/** Without a form, the text is data: it is searched, but not read for what it asks. */
export async function contentHits(original: string, form?: Form): Promise<Hit[]> {
  const unusual = isUnusual(original);
  const text = unusual ? reveal(original) : original;
  const lineAt = lineFinder(text);
  const script = form === "script";
  const secrets = (await findSecrets(text)).map(({ rule, start, end, certain }): Hit => {
    const [before] = lineAround(text, start, end);
    return {
      check: script ? "skill-script-secret" : "secret-in-instructions",
      severity: certain ? undefined : "low",
      line: lineAt(start),
      message: certain
        ? `Holds a credential (${rule})`
        : `Holds a credential, or an example of one (${rule})`,
      text: before + text.slice(start, end),
      shown: `${before}[redacted:secret]`,
    };
  });
  return [
    ...unusual
      ? concealedHits(original, script ? "skill-script-injection" : "prompt-injection-in-instructions")
      : [],
    ...form ? auditText(text, form).map((finding) => toHit(text, form, finding, lineAt)) : [],
    ...secrets,
  ];
}
