// What keryx knows of an agent client is a table of this shape. Light: the launcher loads it.
import type { FieldValue } from "../text/frontmatter.ts";
import type { HarnessId } from "../knowledge/harness_ids.ts";

export const SURFACES = ["observe", "lessons", "rules-export", "skills", "agents", "mcp"] as const;
export type Surface = typeof SURFACES[number];

/** `local` is one developer's, and is kept out of git. `shared` is the team's, to be committed. */
export const INSTALL_SCOPES = ["local", "shared"] as const;
export type InstallScope = typeof INSTALL_SCOPES[number];

interface Where {
  /** Relative to the project, or to the home folder after `~/`. */
  path: string;
  /** The client's own per-developer file. Without one, both scopes use `path`. */
  localPath?: string;
  /** Set where only one scope makes sense. */
  only?: InstallScope;
  /** What no test of the real client shows. A place that has this is "experimental". */
  unconfirmed?: string;
  /** What the person still has to do or know. */
  note?: string;
  localNote?: string;
}

export interface HooksPlace extends Where {
  kind: "hooks";
  /** The value of `--hook`, which names the shape of the client's payloads. */
  dialect: string;
  /** Timeouts are in the client's own unit. */
  events: Readonly<Record<string, { matcher?: string; timeout: number }>>;
  /** With a `localPath`: the variable in which a hook gets the project's folder. */
  projectVariable?: string;
  /** Whether the file may also carry a top-level list of what is installed. */
  listsSentinels?: boolean;
  /** Whether, in a linked worktree, the client reads this file from the main checkout. */
  fromMainCheckout?: boolean;
}

export interface BlockPlace extends Where {
  kind: "block";
  /** For a file that keryx creates. */
  frontmatter?: Readonly<Record<string, FieldValue>>;
  /** Set if creating the file stops a client from reading AGENTS.md: how the block brings it back. */
  restoresTeamText?: "import" | "copy" | "mention";
}

export interface McpPlace extends Where {
  kind: "mcp-json" | "mcp-toml";
  /** The key that holds the servers. */
  key: string;
  /** Whether an entry must say `"type": "stdio"`. */
  typed?: boolean;
  /** Whether the client may start a server outside the project, so that the local form names the project. */
  startsElsewhere?: boolean;
}

export interface SkillsPlace extends Where {
  kind: "skills";
}

export type Ability = "read" | "search" | "edit" | "shell" | "web";

export interface AgentsPlace extends Where {
  kind: "agents";
  /** `.toml` is written as TOML, any other as Markdown with frontmatter. */
  suffix: string;
  /** The client's tools for each ability, if it lets an agent list them. */
  tools?: Readonly<Record<Ability, readonly string[]>>;
  /** Otherwise, the fields that keep an agent from writing. */
  readOnly?: Readonly<Record<string, FieldValue>>;
  /** Whether definitions are commonly written for this client, so that it gets their other fields too. */
  native?: boolean;
}

export type Place = HooksPlace | BlockPlace | McpPlace | SkillsPlace | AgentsPlace;

export interface Harness {
  id: HarnessId;
  name: string;
  aliases: readonly string[];
  /** Signs that the client is installed: programs, and paths after `~/`. */
  signs: readonly string[];
  /** Further settings of the client that `doctor` reads. */
  userSettings?: string;
  /** The setting, as a path of keys, and the value that switches every hook off. */
  hooksOff?: { keys: readonly string[]; value: boolean };
  places: Readonly<Partial<Record<Surface, Place>>>;
}
