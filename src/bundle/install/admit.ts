// The rules that one entry must pass to enter a scope, whatever is on disk.
import { hooksSchema } from "../../knowledge/hooks.ts";
import { textDigest } from "../../knowledge/lesson_text.ts";
import { Refusal } from "../../refusal.ts";
import { parseLooseJson } from "../../store/config.ts";
import { sha256 } from "../../store/digest.ts";
import { describeIssues } from "../../store/records.ts";
import { formatBytes } from "../../text/limits.ts";
import { asObject, decode } from "../../text/strings.ts";
import { withOrigin } from "../agent_origin.ts";
import type { Manifest } from "../format/manifest.ts";
import { isUnfitForWindows, kindAt } from "../format/paths.ts";
import { lessonForImport, parseLesson } from "../lessons.ts";
import { type BundleScope, storeScope } from "../places.ts";
import type { Item } from "../verify.ts";
import type { Comparison } from "./bucket.ts";
import type { ChangeOptions } from "./change_store.ts";
import type { Ledger, LedgerEntry } from "./ledger.ts";

/** Lessons and hooks are parsed, which takes a hundred times their size in the worst case. */
const MAX_RECORD_BYTES = 1 << 20;

/** Verified files on their way into a store: a bundle's, or those that `keryx adopt` found. */
export interface IncomingBundle {
  bundleId: string;
  sourceScope: BundleScope;
  sourceProject?: string;
  /** The bundle's own version, for the ledger. */
  version?: string;
  items: readonly Item[];
  /** The local folder that it came from. A shared baseline in there does not apply to it. */
  folder?: string;
  /** Why skills, agents or rules of the source are not in `items`. Each has its path in the store. */
  refused?: readonly Refusal[];
  /** Where several sources share an id: whether a recorded file is from another than this one. */
  isOtherSource?(recorded: LedgerEntry): boolean;
}

export function toIncoming(
  { bundleId, version, provenance }: Manifest,
  items: readonly Item[],
): IncomingBundle {
  const { sourceScope, sourceProject } = provenance;
  return { bundleId, version, sourceScope, sourceProject, items };
}

export interface InstallOptions extends ChangeOptions {
  /** By default the bundle's own scope, which every entry must then have. */
  targetScope?: BundleScope;
  allowHooks: boolean;
  /** Paths or `<scope>:<path>` ids of conflicts to overwrite. */
  force: readonly string[];
  /** Removes the unedited files that the ledger has for this bundle and `items` lacks. */
  prune?: boolean;
  /** Leaves out each skill, agent or rule that is refused, and installs the rest. */
  skipRefused?: boolean;
  /** In place of the stored one, where several plans go into one change. */
  ledger?: Ledger;
}

/** An item with the bytes that would be written. */
export type Admitted = Item & {
  compare?(onDisk: Uint8Array): Comparison | undefined;
};

function scopeRefusal(
  { path, kind, scope }: Item,
  { sourceScope }: IncomingBundle,
  options: InstallOptions,
): Refusal | undefined {
  const target = storeScope(options.targetScope ?? sourceScope);
  const refusal = (reason: string, message: string, hint: string) =>
    new Refusal(reason, `${path} ${message}`, hint, path);
  if (!options.targetScope && scope !== sourceScope) {
    return refusal(
      "scope-mismatch",
      `has the scope ${scope}, in a bundle labelled ${sourceScope}`,
      "Say where everything goes with --target-scope.",
    );
  }
  if (kind === "learned-pattern" && storeScope(scope) !== target) {
    return refusal(
      "learned-pattern-scope",
      `is a ${scope} lesson, and an import never changes a lesson's scope`,
      `Import with --target-scope ${scope}. Only \`keryx learn promote\` makes a user lesson.`,
    );
  }
  if (kind === "rule" && target === "user") {
    return refusal(
      "user-scope-rule-refused",
      "is a rule, and the user scope has no rules",
      "Import into a project, or export again with a --kind that leaves rules out.",
    );
  }
  if (kindAt(path, target) !== kind) {
    return refusal(
      "path-not-valid-for-scope",
      `has no place in the ${target} scope`,
      "Choose another --target-scope, or export again without it.",
    );
  }
  if (Deno.build.os === "windows" && isUnfitForWindows(path)) {
    return refusal(
      "path-not-valid-for-scope",
      "cannot be a file name on Windows",
      "Rename it at the source.",
    );
  }
  if (kind === "hook-config" && !options.allowHooks) {
    return refusal(
      "hooks-require-opt-in",
      "would change which commands run as hooks",
      "Read it with `keryx bundle inspect --diff`, then run this command again with --allow-hooks.",
    );
  }
}

function invalid({ path, kind }: Item, cause: string): Refusal {
  return new Refusal(
    "content-invalid",
    `${path} is not a valid ${kind}: ${cause}`,
    "Fix it at the source, and export again.",
    path,
  );
}

function admitLesson(item: Item, bundleId: string, now: Date): Admitted | Refusal {
  const lesson = parseLesson(item.path, item.bytes);
  if (typeof lesson === "string") return invalid(item, lesson);
  if (lesson.scope !== storeScope(item.scope)) {
    const message = `${item.path} is listed with the scope ${item.scope}, but holds a ${lesson.scope} lesson`;
    return new Refusal("learned-pattern-scope", message, "Ask for a new export.", item.path);
  }
  const bytes = lessonForImport(lesson, bundleId, now);
  return {
    ...item,
    bytes,
    sha256: sha256(bytes),
    compare(onDisk) {
      const local = parseLesson(item.path, onDisk);
      if (typeof local === "string") return undefined;
      // Compared by text alone, so that importing again does not reset its expiry.
      if (textDigest(local) === textDigest(lesson)) return "equivalent";
      return local.status === "candidate" || local.status === "expired" ? undefined : "decided";
    },
  };
}

function hooksFault(bytes: Uint8Array): string | undefined {
  const { value, error } = parseLooseJson(decode(bytes));
  const misfit = hooksSchema.safeParse(value ?? {}).error;
  if (error || !misfit) return error;
  const entries = Object.values(asObject(asObject(value).hooks)).flat();
  return entries.some((entry) => Array.isArray(asObject(entry).hooks))
    ? "it is in an agent client's format, where keryx's has an `id` and a `command.argv` for each hook"
    : describeIssues(misfit);
}

function admitRecord(item: Item, bundleId: string, now: Date): Admitted | Refusal {
  if (item.bytes.length > MAX_RECORD_BYTES) {
    return invalid(item, `it is over ${formatBytes(MAX_RECORD_BYTES)}`);
  }
  try {
    if (item.kind === "learned-pattern") return admitLesson(item, bundleId, now);
    const fault = hooksFault(item.bytes);
    return fault ? invalid(item, fault) : item;
  } catch (error) {
    if (error instanceof RangeError) return invalid(item, "it is nested too deeply");
    throw error;
  }
}

export function admit(
  item: Item,
  incoming: IncomingBundle,
  options: InstallOptions,
  now: Date,
): Admitted | Refusal {
  const refusal = scopeRefusal(item, incoming, options);
  if (refusal) return refusal;
  if (item.kind === "learned-pattern" || item.kind === "hook-config") {
    return admitRecord(item, incoming.bundleId, now);
  }
  if (item.kind !== "agent") return item;
  // Back in the project that exported it, an agent differs from its source only by the origin.
  const isSource = (onDisk: Uint8Array) => sha256(withOrigin(onDisk, incoming.bundleId)) === item.sha256;
  return { ...item, compare: (onDisk) => isSource(onDisk) ? "equivalent" : undefined };
}

/** What an import into the bundle's own scope refuses, whatever the store holds. */
export function findInadmissible(incoming: IncomingBundle, now: Date): Refusal[] {
  return incoming.items.map((item) => admit(item, incoming, { allowHooks: true, force: [] }, now))
    .filter((admitted) => admitted instanceof Refusal);
}
