import { setField } from "../text/frontmatter.ts";
import { openEditable } from "../text/editable.ts";

/** An agent definition that says which bundle it came in. Every other byte is kept. */
export function withOrigin(bytes: Uint8Array, bundleId: string): Uint8Array {
  const { text, toBytes } = openEditable(bytes);
  return toBytes(setField(text, "origin", { kind: "imported", sourceRef: bundleId }));
}
