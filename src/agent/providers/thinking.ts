const OPEN = "<think>";
const CLOSE = "</think>";

/**
 * Some local servers leave a model's reasoning at the start of its text, where it would be archived and
 * proposed as knowledge. This takes a stream piece by piece, and gives back what follows the reasoning.
 */
export class ThinkingFilter {
  private state: "start" | "thinking" | "after" | "text" = "start";
  private held = "";

  push(piece: string): string {
    this.held += piece;
    if (this.state === "start") {
      const begun = this.held.trimStart();
      if (begun.startsWith(OPEN)) this.state = "thinking";
      else if (OPEN.startsWith(begun)) return "";
      else this.state = "text";
    }
    if (this.state === "thinking") {
      const end = this.held.indexOf(CLOSE);
      this.held = this.held.slice(end < 0 ? -CLOSE.length : end + CLOSE.length);
      if (end < 0) return "";
      this.state = "after";
    }
    if (this.state === "after" && (this.held = this.held.trimStart())) this.state = "text";
    return this.end();
  }

  /** What was held back because it might have begun the tag. */
  end(): string {
    const rest = this.state === "thinking" ? "" : this.held;
    this.held = "";
    return rest;
  }
}
