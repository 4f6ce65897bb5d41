/** The usual names of severities, from the lowest up. Names in one row are equal. */
const LEVELS = [
  /^(none|debug|info|informational|ok|p5|sev-?5)$/,
  /^(low|notice|minor|p4|sev-?4)$/,
  /^(warn|warning|medium|moderate|average|ticket|p3|sev-?3)$/,
  /^(high|error|major|p2|sev-?2)$/,
  /^(critical|crit|page|urgent|p1|sev-?1)$/,
  /^(fatal|emergency|disaster|p0|sev-?0)$/,
];

const rank = (level: string) => LEVELS.findIndex((names) => names.test(level));

/** The level of a run whose alert has fired again. Where a name is unknown, the later one counts. */
export function higherLevel(earlier: string, later: string): string {
  return rank(later) >= 0 && rank(later) < rank(earlier) ? earlier : later;
}
