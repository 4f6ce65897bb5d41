export function countShared<T>(a: ReadonlySet<T>, b: ReadonlySet<T>): number {
  return [...a].filter((item) => b.has(item)).length;
}

/** The Jaccard index: the share of all items that both sets have, from 0 to 1. */
export function similarity<T>(a: ReadonlySet<T>, b: ReadonlySet<T>): number {
  const shared = countShared(a, b);
  return shared && shared / (a.size + b.size - shared);
}

function letterPairs(word: string): Set<string> {
  const padded = ` ${word.toLowerCase()} `;
  return new Set(Array.from({ length: padded.length - 1 }, (_, at) => padded.slice(at, at + 2)));
}

/** The choice that a mistyped word most likely means, if any is near. */
export function findNearest(word: string, choices: readonly string[]): string | undefined {
  const score = (choice: string) => similarity(letterPairs(word), letterPairs(choice));
  return choices.filter((choice) => score(choice) >= 0.25).sort((a, b) => score(b) - score(a))[0];
}
