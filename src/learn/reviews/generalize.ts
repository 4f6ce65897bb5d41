// Turns a review comment into sentences that hold for any change and name nobody.
import { proseLines } from "../../text/markdown.ts";
import { clip, collapse } from "../../text/strings.ts";
import { stripLogins } from "./attribution.ts";

const MIN_SENTENCE = 12;
const MAX_SENTENCE = 260;
/** GitHub's own limit for a comment. */
const MAX_BODY = 65_536;

/** A code span, in which nothing ends a sentence or is a mention. */
const CODE = "`[^`]{0,260}`";
const SENTENCE_END = new RegExp(`${CODE}|((?<!\\b(?:e\\.g|i\\.e|vs|etc|cf))[.!?] |[。！？])`, "gi");
const MENTION = new RegExp(`(${CODE})|(?<![\\w.])@[\\w-]+(?:/[\\w-]+)?(?:\\[bot\\])?(?:['’]s\\b)?`, "g");

const COURTESY =
  /^(?:thanks|thank you|lgtm|looks good|nice|great|good (?:catch|point|work|job|idea)|well done|done|fixed|agreed|sorry)\b/i;
const OPENING = new RegExp(
  `^(?:[^\\p{L}\\p{N}\`"'(./_$<@#[-]+|[.-]+ |(?:${
    [
      "(?:nit(?:pick)?|minor|suggestion|optional|note|question|issue|style)(?: ?\\([\\w -]+\\))? ?[:,]",
      "(?:thanks|thank you|hi|hey|hello|sorry|lgtm|nice|great)(?: [\\w ]{1,30})? ?[,:]",
      "(?:please|pls|kindly|maybe|perhaps|personally|imo|imho|fwiw|btw|also|but|and|nit|hi|hey)(?![\\w-])",
      "in my (?:opinion|experience|view)\\b",
      "my (?:preference|suggestion|advice) (?:is|would be) (?:to|that)\\b",
      "as (?:i )?(?:said|mentioned|noted|discussed)(?: \\w+)?,",
      "i(?: would|['’]d)? (?:really )?(?:think|feel|believe|guess|suggest|recommend|say|wonder if)(?: that)?\\b",
      "i(?: would|['’]d)?(?: really)?(?= prefer)|i(?: would|['’]d)(?: rather)?(?: we| you)?\\b",
      "(?:can|could|would|should|shall) (?:we|you)\\b",
      "(?:we|you) (?:should|could|must|need to|have to|ought to|might want to|may want to)(?![\\w'’])",
      "(?:we|you)(?= (?:should|must)n['’]t)",
      "let['’]?s\\b",
    ].join("|")
  }))+`,
  "iu",
);
const ASIDE = new RegExp(
  `(${CODE})|,? \\b(?:please|pls|imo|imho|i think|in my opinion|if you don['’]t mind)\\b|,? \\b(?:thanks|thank you)\\b(?=[.!]?$)`,
  "gi",
);
/** Outside code spans: the author speaks of themselves, or gives an address. */
const FIRST_PERSON = /(?<![\w./-])(?:I|[Ii]['’](?:m|d|ve|ll)|[Mm]y|me)(?=[ ,?!]|\.?$)/;
const EMAIL = /\w@[\w-]+\.\w/;
const ADVICE =
  /^(?:always|never|not|do not|(?:do|should|must)n['’]t|avoid|prefer|use|add|remove|keep|move|name|rename|wrap|return|check|handle|extract|replace|make|put|write|pass|split|validate|document|test|log|include|ensure|drop|update|run|call|close)\b|\b(?:should|must|instead of|rather than|needs? to)\b/i;

/** The paragraphs and list items that the author wrote: no code block, quotation, table or markup. */
function paragraphs(body: string): string[] {
  const visible = clip(body, MAX_BODY).replace(/<!--[^]*?(?:-->|$)/g, " ");
  return proseLines(visible).map(({ text }) => collapse(text))
    .filter((line) => !/^(?:[>|#<]|[-=]{3})/.test(line))
    .map((line) => line.replace(/^(?:[-*+]|\d+[.)]) /, "").replace(/!?\[([^[\]]*)\]\([^()\s]*\)/g, "$1"))
    .map((line) => line.replace(new RegExp(`(${CODE})|\\*\\*`, "g"), "$1"));
}

function splitSentences(paragraph: string): string[] {
  return paragraph.replace(SENTENCE_END, (all, end?: string) => end ? `${all}\n` : all).split("\n");
}

function generalize(sentence: string, logins: readonly string[]): string {
  const unnamed = collapse(stripLogins(sentence.replace(MENTION, "$1"), logins));
  const plain = unnamed.replace(OPENING, "").replace(ASIDE, "$1").replace(/ ([,;:!?]|\.$)/g, "$1");
  // "Could you add a test?" is a request; "Why is this async?" stays a question.
  const ending = ADVICE.test(plain) && plain !== unnamed ? /[.!?,;]+$/ : /[.!,;]+$/;
  const text = plain.replace(ending, "").replace(/^(?:not|(?:should|must)n['’]t)\b/i, "Do not");
  const prose = text.replace(new RegExp(CODE, "g"), "");
  if (EMAIL.test(prose) || ((COURTESY.test(text) || FIRST_PERSON.test(prose)) && !ADVICE.test(text))) {
    return "";
  }
  const capital = text.replace(/^\p{Ll}(?=[\p{Ll}'’]*(?:[ ,:]|$))/u, (letter) => letter.toUpperCase());
  return /[?。！？:]$/.test(capital) ? capital : `${capital}.`;
}

export function generalizeLesson(body: string, logins: readonly string[]): string[] {
  return paragraphs(body).flatMap(splitSentences).filter((sentence) => sentence.length <= 2 * MAX_SENTENCE)
    .map((sentence) => generalize(sentence, logins))
    .filter(({ length }) => length >= MIN_SENTENCE && length <= MAX_SENTENCE);
}

/** Whether a sentence tells someone what to do, as opposed to asking or remarking. */
export function givesAdvice(sentence: string): boolean {
  return ADVICE.test(sentence) && !sentence.endsWith("?");
}
