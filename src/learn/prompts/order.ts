// Turns a person's clause into the order that an agent reads later, by cutting how they led up to it.

/** What tied a clause to the rest of its sentence, and what only asked for attention or a favour. */
const LEAD_IN = new RegExp(
  `^(?:(?:${
    [
      "and|then|but|so|also|y|et|und|и",
      "ok|okay|please|important:|note:|(?:keep|bear) in mind(?: that)?",
      "let['’]?s|(?:you|we) need to|i (?:want|need) you to|(?:ensure|make sure|be sure|remember) to",
    ].join("|")
  }),? )+(?!not )`,
  "i",
);

export function wordAsOrder(clause: string): string {
  return clause.replace(LEAD_IN, "").replace(/^using(?= )/i, "use")
    .replace(/^[\p{Ll}'’]+(?= )/u, (word) => word[0]!.toUpperCase() + word.slice(1));
}
