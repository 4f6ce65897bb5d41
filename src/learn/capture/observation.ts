// From what an agent did to the one line that may be kept of it. Pure: the hook, the shell and import share it.
import { DECLINED } from "../../clients/activity.ts";
import { DENIAL_MARK } from "../../knowledge/condition.ts";
import { sortedJson } from "../../text/strings.ts";
import { isAbsolute } from "pathe";
import { hmacSha256, sha256 } from "../../store/digest.ts";
import type { Activity, Observation } from "./event.ts";
import { toolError } from "./facts/signature.ts";
import { silencedRules } from "./facts/silenced.ts";
import { isSecretName, Mask } from "./mask.ts";
import { factText, type Places, preview, projectPath, storedError, storedPath } from "./privacy.ts";
import { describeShellCall } from "./shell_call.ts";
import type { CallDescription, Observer } from "./observer.ts";
import { type FileEdit, fileEdits, maskSettings, shellCommand, withoutContent } from "./tool_input.ts";

const MAX_FILES = 8;
/** Room for what a client puts before a hook's reason. */
const MAX_DENIAL_START = 500;
export const FACTS_VERSION = 2;

function boundedId(id: string): string {
  return /^[A-Za-z0-9._:-]{1,128}$/.test(id) ? id : `h-${sha256(id).slice(0, 16)}`;
}

function editDescription(
  edits: FileEdit[],
  cwd: string,
  { key, places }: Observer,
): Omit<CallDescription, "inputPreview"> {
  const [{ path, removed, added }] = edits as [FileEdit];
  const files = edits.slice(0, MAX_FILES).map((edit) => projectPath(edit.path, cwd, places))
    .flatMap((file) => isAbsolute(file) ? [] : factText(file, places) ?? []);
  const silenced = silencedRules(edits).flatMap((rule) => factText(rule, places) ?? []);
  const result = { type: removed === null ? "create" : "update", filePath: storedPath(path, cwd, places) };
  return {
    outputPreview: preview(JSON.stringify(result), places),
    edit: {
      pathDigest: hmacSha256(key, projectPath(path, cwd, places)),
      removedDigest: removed === null ? null : hmacSha256(key, removed),
      addedDigest: hmacSha256(key, added),
    },
    facts: { files, silenced: silenced.length > 0 ? silenced : undefined },
  };
}

function storedFolder(cwd: string, places: Places): string | undefined {
  const folder = projectPath(cwd, cwd, places);
  return folder === "." || isAbsolute(folder) ? undefined : factText(folder, places);
}

/** What such a tool returns is a file, a page or a model's prose, so only a failure's first line is kept. */
function describeToolCall(
  activity: Activity,
  cwd: string,
  observer: Observer,
): CallDescription {
  const { event, input } = activity;
  const { places } = observer;
  const settings = withoutContent(input, (path) => storedPath(path, cwd, places));
  const inputPreview = preview(sortedJson(settings), places, maskSettings);
  if (event === "tool-start") return { inputPreview, outputPreview: null };
  if (activity.declined) return { inputPreview, outputPreview: "", facts: {} };
  if (event === "tool-failed") {
    const named = Object.entries(settings).flatMap(([key, value]) =>
      isSecretName(key) ? `--password=${value}` : []
    );
    const error = storedError(toolError(activity), places, new Mask(named.join(" ")));
    return { inputPreview, outputPreview: error.message, facts: { error } };
  }
  const edits = fileEdits(input);
  return {
    inputPreview,
    ...(edits.length > 0 ? editDescription(edits, cwd, observer) : { outputPreview: "" }),
  };
}

/** Undefined for keryx's own commands and tools, whose output quotes what it has already learned. */
export function buildObservation(activity: Activity, observer: Observer, at: Date): Observation | undefined {
  const { event, tool, toolUseId, eventId, input } = activity;
  if (tool !== undefined && /^(?:mcp_+)?keryx[_-]/.test(tool)) return undefined;
  // What keryx itself denied never ran, and is no mistake to learn from.
  if (event === "tool-failed" && activity.output?.slice(0, MAX_DENIAL_START).includes(DENIAL_MARK)) {
    activity = { ...activity, ...DECLINED, output: undefined, exitCode: undefined, blocked: undefined };
  }
  const cwd = activity.cwd ?? observer.places.projects[0]!;
  const command = shellCommand(input);
  const description: CallDescription | undefined = !event.startsWith("tool-")
    ? { inputPreview: "", outputPreview: null }
    : command === undefined
    ? describeToolCall(activity, cwd, observer)
    : describeShellCall(command, activity, observer);
  if (!description) return undefined;
  const { identity, identityKind } = observer.project;
  return {
    schemaVersion: 1,
    event,
    tool: tool === undefined ? null : /^[A-Za-z0-9_.:-]{1,128}$/.test(tool) ? tool : "other",
    inputDigest: hmacSha256(observer.key, command ?? (typeof input === "string" ? input : sortedJson(input))),
    inputPreview: description.inputPreview,
    outputPreview: description.outputPreview,
    masked: event.startsWith("tool-") || undefined,
    sessionId: boundedId(activity.sessionId),
    toolUseId: toolUseId === undefined ? null : boundedId(toolUseId),
    eventId: toolUseId === undefined && eventId !== undefined ? boundedId(eventId) : undefined,
    hasLessons: event === "session-start" ? activity.hasLessons : undefined,
    cwdHash: sha256(cwd),
    project: { identity, identityKind },
    observedAt: at.toISOString(),
    edit: description.edit,
    facts: description.facts && {
      version: FACTS_VERSION,
      ...description.facts,
      folder: command === undefined ? undefined : storedFolder(cwd, observer.places),
    },
  };
}
