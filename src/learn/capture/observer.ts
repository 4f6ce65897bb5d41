import type { ProjectIdentity } from "../../store/identity.ts";
import type { Observation } from "./event.ts";
import type { Places } from "./privacy.ts";
import type { CommandLine } from "../../text/shell/parse.ts";

/** What it takes to turn an activity into an observation. */
export interface Observer {
  key: string;
  project: ProjectIdentity;
  places: Places;
  parse(source: string): CommandLine;
}

/** The part of an observation that depends on the tool. */
export type CallDescription = Pick<Observation, "inputPreview" | "outputPreview" | "edit" | "facts">;
