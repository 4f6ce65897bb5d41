// Reads lessons' labels from a README, and finds each among the cards of an inbox by the words that they share.
import { searchTerms } from "../../src/text/terms.ts";

/** A card must hold this share of a label's words, with code counting double. A wrong lesson is quoted, so it needs all. */
const MIN_SHARE = { part: 0.4, whole: 1 };

export interface Label {
  projects: string[];
  text: string;
}

/** The rows of every table with a "Project" column and this one. */
function readTable(readme: string, column: string): Label[] {
  let at = -1;
  return readme.split(/\r?\n/).flatMap((line) => {
    const cells = line.split(/(?<!\\)\|/).slice(1, -1).map((cell) => cell.trim());
    if (cells.length === 0 || cells[0] === "Project") {
      at = cells.indexOf(column);
      return [];
    }
    return at < 0 || /^:?-+:?$/.test(cells[0]!)
      ? []
      : { projects: cells[0]!.split(/, */), text: cells[at]!.replaceAll("\\|", "|") };
  });
}

/** One row may quote several wrong lessons, or name several rules. */
export function parseLabels(readme: string): { expected: Label[]; wrong: Label[] } {
  const wrong = readTable(readme, "Wrong lesson").flatMap(({ projects, text }) => {
    const parts = text.match(/"[^"]+"/g) ?? text.match(/`[^`]+`/g) ?? [text];
    return parts.map((text) => ({ projects, text }));
  });
  return { expected: readTable(readme, "Lesson"), wrong };
}

/** Each label with the index of the card that says most of it, if one says enough. Words cannot match across languages. */
export function matchLabels(
  labels: readonly Label[],
  cards: readonly string[],
  need: keyof typeof MIN_SHARE = "part",
): (Label & { card?: number })[] {
  const terms = (text: string) => new Set(searchTerms(text, { singles: true }));
  const held = cards.map(terms);
  // A word that many cards have, such as the project's name, tells little.
  const weight = (term: string) => 1 / Math.sqrt(Math.max(1, held.filter((card) => card.has(term)).length));
  const weigh = (words: readonly string[]) => words.reduce((sum, term) => sum + weight(term), 0);
  return labels.map((label) => {
    const code = label.text.match(/`[^`]+`|"[^"]+"/g) ?? [];
    const wanted = [...terms(label.text), ...terms(code.join(" "))];
    const rule = /\((\w*(?:_|[a-z][A-Z])\w+)\)$/.exec(label.text)?.[1];
    const shares = held.map((card, at) =>
      rule
        ? Number(cards[at]!.includes(rule))
        : weigh(wanted.filter((term) => card.has(term))) / weigh(wanted)
    );
    const best = Math.max(0, ...shares);
    return { ...label, card: best >= MIN_SHARE[need] ? shares.indexOf(best) : undefined };
  });
}
