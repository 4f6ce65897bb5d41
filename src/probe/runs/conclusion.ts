// The brief asks for the conclusion first. Models often put a title, a label or a remark before it.
import { parseFields } from "../../store/jsonl.ts";
import { clip } from "../../text/strings.ts";

const SEARCHED_CHARS = 4000;
const MAX_CONCLUSION = 800;

const CODE_BLOCK = /^ *(```|~~~)[^]*?(^ *\1.*$|(?![^]))/gm;
const RULE = /^ *([-*_] *){3,}$/gm;
const HEADING = /^#{1,6} .*$/gm;
const NAMED = "(conclusion|verdict|summary|tl;?dr)";
/** A block that only says what follows it. */
const LABEL = new RegExp(`^\\W*${NAMED}\\W*$`, "i");
const LABELLED = new RegExp(`^[#*_ ]*${NAMED}[*_]*:`, "i");

const isList = (block: string) => /^([-*+] |\d+[.)] |\|)/.test(block);
/** Bold words alone are a heading too, unless they end as a sentence does. */
const isHeading = (block: string) =>
  /^#{1,6} |^.+\r?\n=+$|^\*\*[^*\n]*[^*\n.!?。]\*\*:?$/.test(block) || LABEL.test(block);

/** The fields of a report that is JSON and nothing else, bare or in a code block. Any other report has none. */
export function parseJsonReport(report: string): Record<string, unknown> {
  return parseFields(report.trim().replace(/^```(?:json)?\s([^]*)```$/, "$1"));
}

/** The `summary` of a report in JSON, else its beginning. */
export function summaryText(report: string): string {
  const { summary } = parseFields(report);
  return typeof summary === "string" ? summary : clip(report.trim(), 800);
}

function findConclusion(markdown: string): string | undefined {
  const blocks = markdown.replace(CODE_BLOCK, "\n").replace(RULE, "").replace(HEADING, "\n$&\n")
    .split(/\n\s*\n/).map((block) => block.trim()).filter(Boolean);
  const [first, second] = blocks.flatMap((block, at) =>
    isHeading(block) ? [] : [{ block, before: blocks[at - 1] ?? "" }]
  );
  const labelled = [first, second].find((one) => one && (LABEL.test(one.before) || LABELLED.test(one.block)));
  if (labelled) return labelled.block;
  if (first && !isList(first.block)) return first.block;
  // With no prose, a heading of several words is the conclusion.
  const headline = blocks[0]?.replace(/^#+ +|\r?\n=+$/g, "");
  return headline && isHeading(blocks[0]!) && (!first || headline.split(" ").length > 3)
    ? headline
    : first?.block;
}

/** A JSON report's `summary`, else the paragraph of the report that gives its conclusion, as it was written. */
export function extractConclusion(report: string): string {
  const { summary } = parseJsonReport(report);
  if (typeof summary === "string") return summary;
  return clip(findConclusion(clip(report.trim(), SEARCHED_CHARS)) ?? summaryText(report), MAX_CONCLUSION);
}
