import { Refusal } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { shellQuote } from "../../text/strings.ts";
import { skipWarnings } from "../format/files.ts";
import { bundleIdSchema } from "../format/manifest.ts";
import type { LockedSource } from "../lock/lock.ts";
import { unmatchedWarning } from "../select.ts";
import type { FetchedSource } from "../sources/fetched.ts";
import { recordOwnFolder } from "../sources/own_folders.ts";
import { describeSource, isSameSource, sourceName } from "../sources/source.ts";
import { applyGoals, type SyncResult } from "./apply.ts";
import { readContents, type SourceContents } from "./contents.ts";
import { pinGoal } from "./goal.ts";
import { type State, type SyncOptions, withState } from "./state.ts";

const MAX_CAUSES = 10;

export interface AddOptions extends SyncOptions {
  name?: string;
  include: readonly string[];
}

/** A source that is pinned already keeps its name. Many catalogs are called `skills`, so the owner's may be added. */
function chooseName(
  { lock, ledger }: State,
  { source }: FetchedSource,
  contents: SourceContents,
  given?: string,
): string {
  const findPinned = (matches: (location: string) => boolean) => {
    const found = [...lock.sources].filter(([, entry]) => matches(entry.source));
    return (found.find(([, { ref }]) => ref === source.ref) ?? found[0])?.[0];
  };
  const isBundle = contents.signature !== undefined;
  const name = given ?? findPinned((location) => location === source.location) ??
    (isBundle
      ? contents.incoming.bundleId
      : findPinned((location) => isSameSource(location, source.location)));
  const taken = new Set([
    ...lock.sources.keys(),
    ...[...ledger.entries.values()].map(({ bundleId }) => bundleId),
  ]);
  const owner = sourceName({ location: source.location.replace(/[/:][^/:]*\/*$/, "") });
  const choices = name === undefined
    ? [sourceName(source), `${owner}-${sourceName(source)}`].filter((choice) => !taken.has(choice))
    : [name];
  // JSON readers drop a key of that name.
  const chosen = choices.find((choice) => bundleIdSchema.safeParse(choice).success && choice !== "__proto__");
  if (chosen) return chosen;
  throw new Refusal(
    "name-unavailable",
    `The name ${JSON.stringify(name ?? sourceName(source))} is taken, or is not a valid name for a source`,
    "Choose one with --name: a line of up to 200 characters.",
  );
}

/** Selects what no `--include` does. In a catalog, `**` would also take what a plugin does not declare. */
function wholeSourceGlob({ signature }: SourceContents): string {
  return signature ? "**" : "{skills,agents,rules}";
}

/** Whether `--include` asks for nothing new, and for less than the source goes on to give. */
function looksLikeNarrowing({ files }: LockedSource, asked: SourceContents, taken: SourceContents): boolean {
  const { items } = asked.incoming;
  return items.length < taken.incoming.items.length && items.every(({ path }) => Object.hasOwn(files, path));
}

function requireSomething(
  { source }: FetchedSource,
  contents: SourceContents,
  include: readonly string[],
): void {
  const { incoming: { items, refused = [] }, skipped, warnings } = contents;
  if (items.length + refused.length > 0) return;
  const causes = [...skipWarnings(skipped), ...warnings];
  throw new Refusal(
    "nothing-to-add",
    [`Found nothing to add in ${describeSource(source)}`, ...causes.slice(0, MAX_CAUSES)].join("; "),
    include.length > 0
      ? "--include matches the path in the store, as in 'skills/deploy' or 'rules/*.mdc'."
      : "keryx looks for a bundle.json, folders with a SKILL.md, and Markdown in agents/ and rules/.",
  );
}

/** Installs a source and pins it. One of the same name is replaced, and the others are left as they are. */
export async function addSource(
  host: Host,
  fetched: FetchedSource,
  options: AddOptions,
): Promise<SyncResult> {
  return await withState(host, options, async (state) => {
    const asked = await readContents(host, fetched, options.include);
    const name = chooseName(state, fetched, asked, options.name);
    const earlier = state.lock.sources.get(name);
    if (options.include.length > 0) requireSomething(fetched, asked, options.include);
    // Adding again, for another skill or another ref, takes nothing away.
    const whole = earlier && options.include.length > 0 ? [wholeSourceGlob(asked)] : [];
    const include = [...new Set([...earlier?.include ?? whole, ...options.include])];
    const contents = earlier && include.length > 0 ? await readContents(host, fetched, include) : asked;
    requireSomething(fetched, contents, include);
    if (earlier && looksLikeNarrowing(earlier, asked, contents)) {
      const remove = `keryx remove ${shellQuote(name)}`;
      contents.warnings.push(
        `--include only adds to what ${name} has; to take less, run \`${remove}\` first`,
      );
    }
    // A misspelt glob is named once, and not at every upgrade.
    const kept = include.filter((glob) => !contents.warnings.includes(unmatchedWarning(glob)));
    const goal = pinGoal(host, "add", name, fetched, contents, {
      ...earlier,
      include: kept.length > 0 ? kept : undefined,
    });
    const result = await applyGoals(host, state, [goal], options, `the addition of ${name}`);
    if (!options.dryRun && result.refusals.length === 0) recordOwnFolder(host, fetched.source);
    return result;
  });
}
