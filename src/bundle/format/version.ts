// @ts-types="@types/semver/functions/parse.d.ts"
import parse from "semver/functions/parse.js";

/** Semantic versions, also with a leading `v` or fewer than three numbers. */
function parseVersion(text: string) {
  const [, major, minor = ".0", patch = ".0", rest = ""] =
    /^v?(\d+)(\.\d+)?(\.\d+)?([-+][\w.+-]+)?$/.exec(text) ?? [];
  return major === undefined ? null : parse(major + minor + patch + rest, { loose: true });
}

export function isVersion(text: string): boolean {
  return parseVersion(text) !== null;
}

/** Negative if `a` is older, and 0 if the two are equal. Undefined if either is not a version. */
export function compareVersions(a: string, b: string): number | undefined {
  const other = parseVersion(b);
  return other ? parseVersion(a)?.compare(other) : undefined;
}

/** Undefined unless it is a downgrade. Losing the version counts, since that is what a bundle from before versions does. */
export function describeDowngrade(
  installed: string | undefined,
  incoming: string | undefined,
): string | undefined {
  if (installed === undefined || !isVersion(installed)) return undefined;
  const order = incoming === undefined ? undefined : compareVersions(incoming, installed);
  if (order === undefined) {
    return `this may be a downgrade: ${installed} is installed, and this has no version`;
  }
  return order < 0 ? `this is a downgrade from ${installed} to ${incoming}` : undefined;
}
