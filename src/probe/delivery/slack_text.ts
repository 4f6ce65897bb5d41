// Someone else's text inside a Slack message. Slack reads mentions and links between `<` and `>`, so escaped
// text holds none, provided that its automatic parsing is off.
import { clip } from "../../text/strings.ts";

/** Controls, and the marks that reorder what is shown. */
const HIDDEN = /(?![\n\t])[\p{Cc}\p{Bidi_Control}]/gu;
const FENCE = "```";

function escape(text: string): string {
  return text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
}

/** Escaped, and at most `max` long. A cut falls between whole characters and is marked. */
export function slackText(text: string, max = Infinity): string {
  const visible = clip(text.toWellFormed().replace(HIDDEN, "").trim(), max + 1);
  if (visible.length < max && escape(visible).length <= max) return escape(visible);
  let kept = "";
  for (const { segment } of new Intl.Segmenter().segment(visible)) {
    if (kept.length + escape(segment).length >= max - 1) break;
    kept += escape(segment);
  }
  return `${kept}…`;
}

/** For a top-level `text`, which some receivers parse whatever they are told: a word joiner breaks names and URLs. */
export function notificationText(text: string, max: number): string {
  const broken = text.replace(HIDDEN, "").replace(/(?<![\p{L}\p{N}])@|:(?=\/\/)|www(?=\.)/giu, "$&\u2060");
  return slackText(broken, max);
}

/** Headings, bullets and bold in Slack's own marks. A link stays as it was written, with its address in view. */
function convertProse(prose: string): string {
  return prose.replace(/^#{1,6} +(.+)$/gm, (_, title) => `*${title.replaceAll("*", "")}*`)
    .replace(/^( *)[-*+] +/gm, "$1• ")
    .replace(/`[^`\n]*`|\*\*([^*\n]+)\*\*/g, (span, bold) => bold ? `*${bold}*` : span);
}

/** Markdown as escaped `mrkdwn` of at most `max` characters. A code block that is cut is closed. */
export function toMrkdwn(markdown: string, max: number): string {
  const parts = clip(markdown, 2 * max).replace(/\r\n?/g, "\n").split(/^ *```[\w-]* *$/m);
  const converted = parts.map((part, at) => at % 2 ? part : convertProse(part)).join(FENCE);
  const text = slackText(converted, max - FENCE.length);
  return text.split(FENCE).length % 2 ? text : text + FENCE;
}
