// Loading the shell parser costs the hook more than all its other work, and most command lines hold no
// syntax that needs it. A property test holds this short cut to the parser's own answer.
import type { CommandLine, Step } from "./parse.ts";

/** An operator, a redirection that touches no file, or a word in which nothing is substituted. */
const TOKEN =
  / *(?:(?<operator>&&|\|\|?|;)|(?<redirect>2>&1|2?> ?\/dev\/null)|(?<word>(?:[\w./:=@,+*~%^-]|'[^']*'|"(?:[^"\\$`]|\\[\w|.()])*")+))(?= |;|$|(?<=[|&;]))/y;
const PROGRAM = /^[\w./-]+$/;
const VARIABLE = /^[A-Za-z_]\w*=[\w./:,-]*$/;
const KEYWORDS = "if then else elif fi for while until do done case esac in select function time coproc " +
  "export declare local readonly typeset alias let eval";

/** Reads simple commands joined by `&&`, `||`, `;` or `|`. Undefined for any other line, which needs the parser. */
export function plainCommandLine(source: string): CommandLine | undefined {
  const newStep = (piped: boolean): Step => ({ env: [], words: [], piped, nested: false, writesFile: false });
  const steps = [newStep(false)];
  let hidesFailure = false;
  for (TOKEN.lastIndex = 0; TOKEN.lastIndex < source.length;) {
    const groups = TOKEN.exec(source)?.groups;
    if (!groups) return undefined;
    const { operator, word = "" } = groups;
    const { env, words } = steps.at(-1)!;
    const span = { pos: TOKEN.lastIndex - word.length, end: TOKEN.lastIndex };
    if (words.length === 0 && VARIABLE.test(word)) env.push({ value: word, ...span });
    else if (words.length === 0 && (!PROGRAM.test(word) || KEYWORDS.split(" ").includes(word))) {
      return undefined;
    } else if (word) words.push({ value: word.replace(/'([^']*)'|"([^"]*)"/g, "$1$2"), ...span });
    else if (operator) {
      steps.push(newStep(operator === "|"));
      hidesFailure ||= operator !== "&&";
    }
  }
  return steps.at(-1)!.words.length === 0
    ? undefined
    : { steps, documents: [], readsFile: false, hidesFailure };
}
