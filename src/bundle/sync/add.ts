import { Refusal } from "../../refusal.ts";
import type { Host } from "../../store/host.ts";
import { bundleIdSchema } from "../format/manifest.ts";
import type { FetchedSource } from "../sources/fetched.ts";
import { describeSource, sourceName } from "../sources/source.ts";
import { applyGoals, type SyncResult } from "./apply.ts";
import { readContents, type SourceContents } from "./contents.ts";
import { pinGoal } from "./goal.ts";
import { type State, type SyncOptions, withState } from "./state.ts";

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
  const pinned = [...lock.sources].find(([, entry]) => entry.source === source.location)?.[0];
  const isBundle = contents.signature !== undefined;
  const name = given ?? pinned ?? (isBundle ? contents.incoming.bundleId : undefined);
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
    `The name ${JSON.stringify(name ?? sourceName(source))} is taken, or cannot be a source's`,
    "Choose one with --name: a line of up to 200 characters.",
  );
}

/** Installs a source and pins it. One of the same name is replaced, and the others are left as they are. */
export async function addSource(
  host: Host,
  fetched: FetchedSource,
  options: AddOptions,
): Promise<SyncResult> {
  return await withState(host, options, async (state) => {
    let contents = await readContents(host, fetched, options.include);
    const name = chooseName(state, fetched, contents, options.name);
    const earlier = state.lock.sources.get(name);
    // Adding again, for another skill or another ref, takes nothing away.
    const include = [...new Set([...earlier?.include ?? [], ...options.include])];
    if (earlier?.include) contents = await readContents(host, fetched, include);
    const { items, refused = [] } = contents.incoming;
    if (items.length + refused.length === 0) {
      throw new Refusal(
        "nothing-to-add",
        `Found nothing to add in ${describeSource(fetched.source)}`,
        options.include.length > 0
          ? "--include matches the path in the store, as in 'skills/deploy' or 'rules/*.mdc'."
          : "keryx looks for a bundle.json, folders with a SKILL.md, and Markdown in agents/ and rules/.",
      );
    }
    const goal = pinGoal(host, "add", name, fetched, contents, {
      ...earlier,
      include: include.length > 0 ? include : undefined,
    });
    return applyGoals(host, state, [goal], options, `the addition of ${name}`);
  });
}
