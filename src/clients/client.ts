// What keryx knows of an agent client is a table of this shape. The launcher loads every table, so one imports no library.
import type { FieldValue } from "../text/frontmatter.ts";
import type { EventName, Result } from "./activity.ts";
import type { TranscriptReader } from "./transcript.ts";

export const SURFACES = [
  "observe",
  "lessons",
  "guard",
  "rules-export",
  "rules",
  "skills",
  "agents",
  "mcp",
] as const;
export type Surface = typeof SURFACES[number];

/** `local` is one developer's, and is kept out of git. `shared` is the team's, to be committed. */
export const INSTALL_SCOPES = ["local", "shared"] as const;
/** `user` is one developer's too, in the client's settings for all projects. */
export type InstallScope = typeof INSTALL_SCOPES[number] | "user";

interface Where {
  /** Relative to the project, or to the home folder after `~/`. */
  path: string;
  /** The client's own per-developer file. Without one, both scopes use `path`. */
  localPath?: string;
  /** The client's file for all projects, after `~/`. Without one, the surface has no user scope. */
  userPath?: string;
  /** Set where only one scope makes sense. */
  only?: InstallScope;
  /** What no test of the real client shows. A place that has this is "experimental". */
  unconfirmed?: string;
  /** What the person still has to do or know. */
  note?: string;
  localNote?: string;
  /** Names the second place of a surface, in the ledger too. */
  variant?: string;
}

/** The parts of a lesson's condition that decide which calls it concerns. */
export type FilteredCondition = Partial<Record<"commands" | "paths" | "errors", readonly string[]>>;

/** How a client is told to start a hook for some calls only. A rule is a matcher of tools, or `Tool(pattern*)`. */
export interface CallFilters {
  /** By event: rules that let through every call that one of the conditions can match. */
  rules(conditions: readonly FilteredCondition[]): Record<string, string[]>;
  /** As few rules as let through all that these do. */
  merge(rules: readonly string[]): string[];
}

export interface HooksPlace extends Where {
  kind: "hooks";
  /** The client's id or alias, as the installed command spells it after `--hook`. */
  dialect: string;
  /** Timeouts are in the client's own unit. The client does not wait for an `async` hook. */
  events: Readonly<Record<string, { matcher?: string; timeout: number; async?: true }>>;
  /** For the guard, in `localPath` only: other scopes serve people and projects with other lessons. */
  filters?: CallFilters;
  /** The key of a handler that holds its command for Windows, if the client has one. */
  windowsKey?: string;
  /** Set if an event lists its handlers directly, in a file with `"version": 1`: the key of a handler's timeout. */
  flat?: { timeoutKey: string };
  /** Whether the file may also carry a top-level list of what is installed. */
  listsSentinels?: boolean;
  /** Whether, in a linked worktree, the client reads this file from the main checkout. */
  fromMainCheckout?: boolean;
  /** If a person must trust a hook first: the keys in `userSettings` under which the client lists trusted ones. */
  trust?: { keys: readonly string[]; remedy: string };
}

/** Hooks as a JavaScript module, whose source is in `plugins.ts`. */
export interface PluginPlace extends Where {
  kind: "plugin";
  dialect: string;
}

export interface BlockPlace extends Where {
  kind: "block";
  /** For a file that keryx creates. */
  frontmatter?: Readonly<Record<string, FieldValue>>;
  /** Set if creating the file stops a client from reading AGENTS.md: how the block brings it back. */
  restoresTeamText?: "import" | "copy" | "mention";
  /** The team's instruction files that this file hides. */
  teamFiles?: readonly string[];
  /** The client's own files, any of which hides `teamFiles` whatever keryx does. */
  ownFiles?: readonly string[];
}

export interface McpPlace extends Where {
  kind: "mcp-json" | "mcp-toml";
  /** The key that holds the servers. */
  key: string;
  /** Whether an entry must say `"type": "stdio"`. */
  typed?: boolean;
  /** Whether an entry has `"type": "local"`, and its program and arguments in one list. */
  commandAsList?: boolean;
  /** The id of the client whose file this is. An entry for that client serves this one too. */
  ownedBy?: string;
  /** Whether the client may start a server outside the project, so that the local form names the project. */
  startsElsewhere?: boolean;
}

export interface SkillsPlace extends Where {
  kind: "skills";
  /** Set if the model gets only a skill's name and path. The client's rule index then describes the project's. */
  omitsDescriptions?: boolean;
}

export interface RulesPlace extends Where {
  kind: "rules";
  suffix: string;
  /** The frontmatter lines of a rule that is in every request. */
  always: readonly string[];
  /** Those of a rule for some paths. Each glob is one line, with its braces expanded. */
  scoped(globs: readonly string[]): string[];
  /** Another client's folder, whose `.md` rules this one loads too. */
  alsoReads?: string;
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

export type Place = HooksPlace | PluginPlace | BlockPlace | McpPlace | RulesPlace | SkillsPlace | AgentsPlace;

/** The JSON with which the guard hook answers a client. Neither answer may approve or rewrite a call. */
export interface GuardAnswers {
  /** Whether the client starts the hook once for each filter that a call passes. */
  runsPerFilter?: boolean;
  /** Keeps the call from running, and gives the model the reason. */
  deny(reason: string): object;
  /** Adds text to what the model reads next. Undefined if the client takes none at this event. */
  remind(text: string, event: EventName): object | undefined;
}

/** How to read what a client hands to its hooks. */
export interface HookCodec {
  /** The variable in which a hook gets the project's folder. */
  projectVariable?: string;
  /** The field of a SessionStart answer that the person sees and the model does not. */
  noticeField?: string;
  /** The id of a client whose hooks this one runs too. Only `projectVariable` tells a hook who called it. */
  runsHooksOf?: string;
  /** The top-level key under which it takes lessons, if not in `hookSpecificOutput`. */
  contextKey?: string;
  /** What the transcript of a subagent begins with, if that has a copy of its parent's context. */
  forkMark?: string;
  /** Gives a payload the field names that most clients share. Undefined for an event that keryx leaves out. */
  normalize?(payload: Record<string, unknown>): Record<string, unknown> | undefined;
  /** Its own names for events, beside those that most clients share. */
  events?: Readonly<Record<string, EventName>>;
  readResult(response: unknown, payload: Record<string, unknown>): Result;
  /** For a client that reports a failed call in an event of its own. */
  readFailure?(error: string): Result;
  /** With `places.guard`, which says at which events the hook runs. */
  guard?: GuardAnswers;
}

/** Where a client keeps its transcripts, and how to read them. */
export interface History {
  /** The variable that moves the client's files, and the folder below the home folder that it replaces. */
  home: { variable: string; fallback: string };
  /** Below that home, the folders with the transcripts of every project. */
  folders: readonly [string, ...string[]];
  /** Matches a transcript's path. */
  files: RegExp;
  /** If each project has a subfolder: how its name begins. */
  projectFolder?(project: string): string;
  /** A file in that subfolder that holds the project's path, where the subfolder may have any name. */
  projectFile?: string;
  /** A folder in that subfolder with the Markdown notes that the agent keeps for itself. */
  memoryFolder?: string;
  /** Whether a tool call over MCP can be traced to the running session's transcript, in that subfolder. */
  tracesCalls?: boolean;
  /** For a client with asynchronous hooks, whose gaps are filled: the session's id in a path below that subfolder. */
  sessionInPath?: RegExp;
  /** The reader gets the file's name and the project's path, for a transcript that gives neither. */
  loadReader(): Promise<(fileId: string, cwd: string | undefined) => TranscriptReader>;
}

/** What `doctor` shows a client's own check. Files are named relative to the project. */
export interface ProjectView {
  text(file: string): string | undefined;
  /** The trimmed text without keryx's block. Empty if the file is absent. */
  ownText(file: string): string;
  hasBlock(file: string): boolean;
  importsTeamText(file: string): boolean;
  copiesTeamText(file: string): boolean;
  /** The AGENTS.md files in folders above or below the project's own. */
  otherTeamFiles(): string[];
  /** The value that wins among the client's settings files, or the value in the one file named. */
  setting(keys: readonly string[], file?: string): unknown;
}

/** An instruction file that the client does not read, or not to its end. */
export interface HiddenFile {
  check?: "instructions-cut";
  path: string;
  message: string;
  remedy: string;
}

/** Which instruction files a client loads by itself. Plain data, since the context hook holds a copy. */
export interface Reading {
  /** It loads every file of the first group that has one. */
  groups: readonly (readonly string[])[];
  /** Whether it follows `@path` in them. */
  imports?: boolean;
  /** Whether it also does so where punctuation or a `#section` follows the path. */
  trimsImports?: boolean;
  maxBytes?: number;
  /** A JSON setting that names other files or, with the value `readsAll`, makes it load every group. */
  setting?: { files: readonly string[]; keys: readonly string[]; readsAll?: string };
}

export interface Client<Id extends string = string> {
  id: Id;
  name: string;
  aliases?: readonly string[];
  /** Signs that the client is installed: programs, and paths after `~/`. */
  signs: readonly string[];
  /** Variables that it sets for its tools, and so mark an agent's shell. Its settings are not among them. */
  markers?: readonly string[];
  /** What it loads as instructions or settings, below a project or a home folder. The audit reads these. */
  loads: readonly string[];
  reads?: Reading;
  /** The folders that `adopt` looks in. */
  adopts?: readonly string[];
  /** Further settings of the client that `doctor` reads. */
  userSettings?: string;
  /** The setting, as a path of keys, and the value that switches every hook off. */
  hooksOff?: { keys: readonly string[]; value: boolean };
  places: Readonly<Partial<Record<Surface, Place>>>;
  /** Where a surface goes as well, since no one place reaches every form of the client. */
  secondPlaces?: Readonly<Partial<Record<Surface, Place & { variant: string }>>>;
  hooks?: HookCodec;
  history?: History;
  findHiddenFiles?(project: ProjectView): HiddenFile[];
}

/** The paths of a folder's entries, which are given with spaces between them. */
export function inFolder(folder: string, names: string): string[] {
  return names.split(" ").map((name) => `${folder}/${name}`);
}
