// Finds hundreds of keywords in one pass. A trie in a flat table is three times as fast here as one
// regular expression of them all, and this pass is the only one that reads every character closely.

const WIDTH = 64;
const GAP = 1;
const isLetter = (code: number) => code >= 97 && code <= 122;

/** These would begin too many other words. */
const WHOLE_WORD = /^(?:[a-z]{2,3}|eval|free|shadow|differs?|\.(?:env|kube|config|azure))$/;

export function splitKeywords(list = ""): string[] {
  return list.match(/\S+/g) ?? [];
}

export class KeywordFinder<T> {
  /** ASCII characters by column; 0 is one that no keyword has. White space and `_` share a column. */
  private readonly columns = new Uint8Array(128);
  private readonly next: Uint16Array;
  private readonly ends: (T[] | undefined)[];
  private readonly wholeWord = new Set<number>();

  /** Keywords are lower-case ASCII. One that starts with a letter is found only where a word starts. */
  constructor(keywords: readonly (readonly [keyword: string, value: T])[]) {
    const size = keywords.reduce((sum, [keyword]) => sum + keyword.length, 1);
    this.next = new Uint16Array(WIDTH * size);
    this.ends = new Array(size).fill(undefined);
    for (const char of "_ \n\r\t") this.columns[char.charCodeAt(0)] = GAP;
    let [columns, states] = [GAP, 0];
    for (const [keyword, value] of keywords) {
      let state = 0;
      for (const char of keyword) {
        state = this.next[state * WIDTH + (this.columns[char.charCodeAt(0)] ||= ++columns)] ||= ++states;
      }
      (this.ends[state] ??= []).push(value);
      if (WHOLE_WORD.test(keyword)) this.wholeWord.add(state);
    }
  }

  /** Calls back in text order. */
  find(text: string, found: (values: readonly T[], offset: number) => void): void {
    const { columns, next, ends } = this;
    for (let start = 0, inWord = false; start < text.length; start++) {
      const first = text.charCodeAt(start);
      const continues = inWord;
      inWord = isLetter(first);
      if ((inWord && continues) || first > 127) continue;
      for (let at = start + 1, state = next[columns[first]!]!; state !== 0; at++) {
        const code = at < text.length ? text.charCodeAt(at) : 0;
        const values = ends[state];
        if (values && !(isLetter(code) && this.wholeWord.has(state))) found(values, start);
        state = code > 127 ? 0 : next[state * WIDTH + columns[code]!]!;
      }
    }
  }
}
