// Many agents' descriptions go on unindented, with examples whose lines (`Context: …`, `user: …`) look like keys.

export interface FrontmatterLine {
  /** Without the indent of the whole block. */
  content: string;
  /** Set if the line looks like `key: value`. */
  key?: string;
  value?: string;
}

/** These are keys wherever they stand, so that an example cannot hide one from the audit. */
const GRANTS = /^(?:hooks|mcp-?servers|permission-?mode|allowed-?tools)$/i;
const FIELDS = new RegExp(
  "^(?:name|description|(?:disallowed-?)?tools|model|model_tier|color|skills|globs|paths|always-?apply|apply-?to|" +
    "role|policy_profile|output_contract|readonly|origin|license|metadata|version|status|target-?harness(?:es)?)$",
  "i",
);
const SPEAKERS = /^(?:context|user|human|assistant|commentary)$/i;

/** For each line, whether it lies between an opening tag and its closing tag. */
function markTagged(lines: readonly FrontmatterLine[]): boolean[] {
  const tagged = lines.map(() => false);
  let open: { closer: string; at: number } | undefined;
  for (const [at, { content }] of lines.entries()) {
    for (const [tag] of content.matchAll(/<\/?(?:examples?|commentary)>/gi)) {
      if (tag[1] !== "/") open ??= { closer: `</${tag.slice(1)}`, at };
      else if (tag === open?.closer) {
        tagged.fill(true, open.at + 1, at + 1);
        open = undefined;
      }
    }
  }
  return tagged;
}

/**
 * How many of the lines, of which the first is `description:`, are the description although some look like keys.
 * It runs to the last line that can only be prose, and stops at a field that clients know. Zero if it is plain YAML.
 */
export function countDescriptionLines(lines: readonly FrontmatterLine[]): number {
  const tagged = markTagged(lines);
  let length = 0;
  let announces = /:\s*$/.test(lines[0]!.value!);
  for (let at = 1; at < lines.length; at++) {
    const { content, key, value = "" } = lines[at]!;
    if (key && (GRANTS.test(key) || (FIELDS.test(key) && !tagged[at]))) break;
    if (!/^[^\s#]/.test(content)) continue;
    const isSentence = /\S\s+\S|^["“]/.test(value);
    const isProse = key
      ? (SPEAKERS.test(key) && (isSentence || (length > 0 && value !== "fork"))) ||
        ((announces || length > 0) && /^[A-Z]/.test(key)) || (announces && isSentence)
      : !/^(?:- |[\]}])/.test(content) || length === at;
    if (tagged[at] || isProse) length = at + 1;
    announces = false;
  }
  return length;
}
