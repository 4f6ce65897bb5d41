import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { errorMessage } from "../../refusal.ts";
import { MAX_DEPTH, TOO_DEEP } from "../../text/limits.ts";
import { splitLines } from "../../text/strings.ts";
import { invalidReport, type ReportIssue } from "./report.ts";

/** Runners copy a test's colour codes into their reports, although XML forbids them. */
const FORBIDDEN = /(?![\t\n\r])\p{Cc}|&#(?:x0*(?:[0-8bcef]|1[0-9a-f])|0*(?:[0-8]|1[124-9]|2\d|3[01]));/giu;

function childElements(parent: XmlElement): XmlElement[] {
  return parent.children.filter((child) => child instanceof XmlElement);
}

function failuresIn(element: XmlElement, depth = 1): ReportIssue[] {
  if (depth > MAX_DEPTH) throw new RangeError();
  const children = childElements(element);
  const has = (...names: string[]) => children.some(({ name }) => names.includes(name));
  if (element.name !== "testcase") {
    const below = children.flatMap((child) => failuresIn(child, depth + 1));
    const { name, file, errors, failures } = element.attributes;
    // A suite that cannot load, or whose set-up fails, has no test to blame. Some runners only count it.
    const onlyCounted = below.length === 0 && Number(errors ?? 0) + Number(failures ?? 0) > 0;
    if (!/^testsuites?$/.test(element.name) || !(has("failure", "error") || onlyCounted)) return below;
    const suite = name?.trim() || "unnamed";
    return [{ kind: "test", message: `The test suite "${suite}" fails`, rule: suite, file }, ...below];
  }
  if (!has("failure", "error") || has("skipped")) return [];
  const { name = "unnamed", classname, file } = element.attributes;
  // Node's runner writes "test" for every class, and jest-junit repeats the name.
  const test = !classname || classname === "test" || name.includes(classname)
    ? name
    : `${classname}: ${name}`;
  return [{ kind: "test", message: `The test "${test.trim()}" fails`, rule: test.trim(), file }];
}

/** The tests and suites that failed. What they printed is not kept: it varies, and it can hold a file's content. */
export function readJunit(text: string, name: string): ReportIssue[] {
  try {
    const { root } = parseXml(text.trimStart().replace(FORBIDDEN, ""), { ignoreUndefinedEntities: true });
    if (root?.name !== "testsuites" && root?.name !== "testsuite") {
      throw new Error("it is XML, but has no test suite");
    }
    return failuresIn(root);
  } catch (error) {
    throw invalidReport(name, error instanceof RangeError ? TOO_DEEP : splitLines(errorMessage(error))[0]!);
  }
}
