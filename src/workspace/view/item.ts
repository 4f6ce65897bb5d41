import type { Signal } from "../policy/policy.ts";

/** `stale`: changed since it was registered. `denied`: now behind a link, or unreadable. */
export type Freshness = "fresh" | "stale" | "gone" | "denied";

export type Section = "work" | "facts" | "knowHow" | "references";

/** An item as a reply shows it. */
export interface Entry {
  id: string;
  summary: string;
  freshness: Freshness;
  [field: string]: unknown;
}

/** Something that a workspace can show. Its text is worked out only if it is chosen, and is redacted. */
export interface Item {
  id: string;
  section: Section;
  mandatory: boolean;
  freshness: Freshness;
  /** Why its content may not be read. */
  withheld?: string;
  /** Know-how that nobody has accepted: named among the omitted, and never shown. */
  unaccepted?: boolean;
  /** From 0 to 1 each. */
  signals: Partial<Record<Signal, number>>;
  /** The short form leaves out provenance, to make room for more items. */
  entry(form: "full" | "short"): Entry;
  /** Undefined for what can only be described. */
  content(): string | undefined;
}

export const MAX_SUMMARY = 120;
