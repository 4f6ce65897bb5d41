import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { errorMessage } from "../../refusal.ts";
import { splitLines } from "../../text/strings.ts";
import { invalidReport, type ReportIssue } from "./report.ts";

/** Runners copy a test's colour codes into their reports, although XML forbids them. */
const FORBIDDEN = /(?![\t\n\r])\p{Cc}|&#(?:x0*(?:[0-8bcef]|1[0-9a-f])|0*(?:[0-8]|1[124-9]|2\d|3[01]));/giu;

function childElements(parent: XmlElement): XmlElement[] {
  return parent.children.filter((child) => child instanceof XmlElement);
}

function failuresIn(element: XmlElement): ReportIssue[] {
  const children = childElements(element);
  if (element.name !== "testcase") return children.flatMap(failuresIn);
  const has = (...names: string[]) => children.some(({ name }) => names.includes(name));
  if (!has("failure", "error") || has("skipped")) return [];
  const { name = "unnamed", classname, file } = element.attributes;
  // Node's runner writes "test" for every class, and jest-junit repeats the name.
  const test = !classname || classname === "test" || name.includes(classname)
    ? name
    : `${classname}: ${name}`;
  return [{ kind: "test", message: `The test "${test.trim()}" fails`, rule: test.trim(), file }];
}

/** The tests that failed. What they printed is not kept: it varies, and it can hold a file's content. */
export function readJunit(text: string, name: string): ReportIssue[] {
  try {
    const { root } = parseXml(text.trimStart().replace(FORBIDDEN, ""), { ignoreUndefinedEntities: true });
    if (root?.name !== "testsuites" && root?.name !== "testsuite") {
      throw new Error("it is XML, but has no test suite");
    }
    return failuresIn(root);
  } catch (error) {
    throw invalidReport(name, splitLines(errorMessage(error))[0]!);
  }
}
