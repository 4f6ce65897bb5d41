// The groupings that `Map.groupBy` does not do.

export function appendToGroup<K, V>(groups: Map<K, V[]>, key: K, value: V): void {
  const values = groups.get(key);
  if (values) values.push(value);
  else groups.set(key, [value]);
}

/** Puts each item, once, in the group of each of its keys. */
export function groupByEach<T, K>(items: Iterable<T>, readKeys: (item: T) => Iterable<K>): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) {
    for (const key of readKeys(item)) if (groups.get(key)?.at(-1) !== item) appendToGroup(groups, key, item);
  }
  return groups;
}

/** Each item joins the first group whose first item it is like. One that would begin a group past `max` is left out. */
export function groupAlike<T>(
  items: Iterable<T>,
  isAlike: (first: T, item: T) => boolean,
  max = Infinity,
): T[][] {
  const groups: T[][] = [];
  for (const item of items) {
    const group = groups.find(([first]) => isAlike(first!, item));
    if (group) group.push(item);
    else if (groups.length < max) groups.push([item]);
  }
  return groups;
}
