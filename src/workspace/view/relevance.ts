// Which knowledge is relevant to a workspace. Pure.
import { rank } from "../../knowledge/search.ts";
import { searchTerms } from "../../text/terms.ts";
import { liesIn, scopePath } from "../reference.ts";
import type { Knowledge } from "./library.ts";

/** Folder names and title words that say nothing of the subject. */
const GENERIC = new Set(searchTerms("src lib app pkg index main add fix new update improve use make work"));

interface Relevance {
  knowledge: Knowledge;
  /** It names the component, a folder around it or a file in it. */
  inComponent: boolean;
  /** From 0 to 1. */
  relevance: number;
}

function specificTerms(text: string): string[] {
  return [...new Set(searchTerms(text))].filter((term) => !GENERIC.has(term));
}

function namesComponent({ scopes, text }: Knowledge, component: string): boolean {
  if (component === "") return true;
  const named = scopes.map(scopePath).filter(Boolean).some((scope) =>
    liesIn(scope, component) || liesIn(component, scope) || `/${component}`.endsWith(`/${scope}`)
  );
  const after = component.includes("/") ? text.split(component).slice(1) : [];
  return named || after.some((rest) => !/^[\w-]/.test(rest));
}

/**
 * Knowledge is relevant if it names the component's path. Knowledge that is not tied to another path
 * also is if it has the component's name, a word of the title in its own title, or two in its text.
 */
export function judgeRelevance(
  library: readonly Knowledge[],
  title: string,
  uris: readonly string[],
): Relevance[] {
  const components = uris.map(scopePath);
  const names = components.map((path) => path.replace(/^.*\/|(?<=[^/])\.\w+$/g, ""));
  const nameTerms = names.map(specificTerms).filter((terms) => terms.length > 0);
  const titleTerms = specificTerms(title);
  const documents = library.map((knowledge) => (
    { id: knowledge.uri, title: knowledge.title, text: `${knowledge.summary}\n${knowledge.text}`, knowledge }
  ));
  const hits = rank(documents, [title, ...names].join(" "));
  const scores = new Map(hits.map(({ item, score }) => [item.id, score / hits[0]!.score]));

  const sharesWords = (document: typeof documents[number]) => {
    const elsewhere = components.length > 0 &&
      document.knowledge.scopes.some((s) => scopePath(s).includes("/"));
    if (elsewhere || !scores.has(document.id)) return false;
    const headline = new Set(searchTerms(document.title));
    if (titleTerms.some((term) => headline.has(term))) return true;
    const all = new Set([...headline, ...searchTerms(document.text)]);
    const shared = titleTerms.filter((term) => all.has(term)).length;
    return nameTerms.some((terms) => terms.every((term) => all.has(term))) ||
      (shared > 0 && shared >= Math.min(2, titleTerms.length));
  };
  return documents.flatMap((document) => {
    const { id, knowledge } = document;
    const inComponent = components.some((component) => namesComponent(knowledge, component));
    return inComponent || sharesWords(document)
      ? [{ knowledge, inComponent, relevance: scores.get(id) ?? 0 }]
      : [];
  });
}
