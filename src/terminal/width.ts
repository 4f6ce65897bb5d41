import measure from "fast-string-truncated-width";
import { STYLE_MARKS } from "./plain_output.ts";

/** The terminal columns that one line takes. */
export function displayWidth(text: string): number {
  return measure(text.replace(STYLE_MARKS, "")).width;
}

/** Cuts unstyled text to `max` columns, with an ellipsis where it was. */
export function truncateToWidth(text: string, max: number): string {
  const { truncated, index } = measure(text, { limit: max, ellipsis: "…" });
  return truncated ? `${text.slice(0, index)}…` : text;
}
