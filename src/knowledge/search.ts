import MiniSearch from "minisearch";
import { compareText } from "../text/strings.ts";
import { searchTerms } from "../text/terms.ts";

export interface Searchable {
  id: string;
  title: string;
  text: string;
}

export interface Hit<T> {
  item: T;
  score: number;
}

/** Ranked (BM25) search that can be kept up to date. A match in the title counts three times. */
export class SearchIndex<T extends Searchable> {
  private readonly items = new Map<string, T>();
  private readonly index: MiniSearch<T>;

  /** With `only`, no other term is indexed, which is much faster when the query is known beforehand. */
  constructor(only?: ReadonlySet<string>) {
    this.index = new MiniSearch<T>({
      fields: ["title", "text"],
      tokenize: (text) => searchTerms(text, { singles: true }),
      processTerm: (term) => !only || only.has(term) ? term : null,
      searchOptions: { boost: { title: 3 }, tokenize: (query) => [...new Set(searchTerms(query))] },
    });
  }

  set(item: T): void {
    this.delete(item.id);
    this.items.set(item.id, item);
    this.index.add(item);
  }

  delete(id: string): void {
    const item = this.items.get(id);
    if (item) this.index.remove(item);
    this.items.delete(id);
  }

  /** Best first; equal scores in the order of their ids. */
  search(query: string, limit = Infinity, keep: (item: T) => boolean = () => true): Hit<T>[] {
    return this.index.search(query)
      .map(({ id, score }) => ({ item: this.items.get(id)!, score }))
      .filter(({ item }) => keep(item))
      .sort((a, b) => b.score - a.score || compareText(a.item.id, b.item.id))
      .slice(0, limit);
  }
}

/** Ranks items for one query. Those that share no term with it are left out. */
export function rank<T extends Searchable>(items: Iterable<T>, query: string, limit = Infinity): Hit<T>[] {
  const index = new SearchIndex<T>(new Set(searchTerms(query)));
  for (const item of items) index.set(item);
  return index.search(query, limit);
}
