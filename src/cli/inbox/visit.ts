// What passes between the launcher and the run of the inbox in each place, under `--all-projects`.
import type { Scope } from "../../store/roots.ts";

export interface InboxInput {
  scope: Scope | undefined;
  allProjects: boolean;
  json: boolean;
  /** Set by the launcher, never by a flag. The run prints nothing if there is nothing to say, and no JSON. */
  visit?: { heading: string; isLast: boolean };
}

export interface VisitResult {
  /** Whether anything waited, or events are unread. */
  hasWork?: boolean;
  quit?: boolean;
  /** With `--json`. */
  listing?: object;
}
