/** `v1.2.3`, `1.2` or `deploy-v2.0.0-rc.1`: a prefix, numbers and perhaps a pre-release. */
const VERSION_TAG = /^(\D*|.*?[-/@_]v?)(\d+(?:\.\d+)*)(-[a-z][\w.-]*)?$/i;

function compareNumbers(a: string, b: string): number {
  return a.localeCompare(b, "en", { numeric: true });
}

/** The highest release among the tags that are written like `current`, if it is later than that. */
export function findNewerTag(current: string, tags: readonly string[]): string | undefined {
  const [, prefix, numbers, preRelease] = VERSION_TAG.exec(current) ?? [];
  if (!numbers) return undefined;
  const releases = tags.map((tag) => VERSION_TAG.exec(tag) ?? [])
    // `v1` stands for every 1.x, so only `v2` is later.
    .filter(([, start, found, pre]) =>
      start === prefix && !pre && found?.split(".").length === numbers.split(".").length
    )
    .map(([, , found]) => found!).sort(compareNumbers);
  const order = compareNumbers(releases.at(-1) ?? "", numbers);
  return order > 0 || (order === 0 && preRelease) ? prefix + releases.at(-1)! : undefined;
}
