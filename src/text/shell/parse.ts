// Flattens a command line into the programs that it runs.
import { type Command, forEachChild, parse, type SyntaxNode } from "unbash";

export interface Word {
  value: string;
  pos: number;
  end: number;
}

export interface Step {
  /** Leading `NAME=value` words. */
  env: Word[];
  /** The program and its arguments, without redirections. Empty for a bare assignment. */
  words: Word[];
  /** Whether it reads the output of the step before it. */
  piped: boolean;
  /** Whether it is inside `$(...)`, where it only makes an argument. */
  nested: boolean;
  writesFile: boolean;
}

export interface CommandLine {
  steps: Step[];
  /** The bodies of here-documents and here-strings. */
  documents: Word[];
  /** Whether anything takes its input from a file. */
  readsFile: boolean;
  /** Whether a step can fail while the whole line exits 0. */
  hidesFailure: boolean;
}

function writesFile(node: SyntaxNode): boolean {
  return node.type === "Redirect" && /^&?>[>|]?$/.test(node.operator) && node.target?.value !== "/dev/null";
}

function toStep(node: Command, piped: boolean, nested: boolean): Step {
  const toWord = (word: Command["args"][number]): Word => (
    { value: word.type === "Word" ? word.value : word.text, pos: word.pos, end: word.end }
  );
  return {
    env: node.prefix.flatMap((it) => it.type === "Assignment" ? [toWord(it)] : []),
    words: (node.name ? [node.name, ...node.args] : []).map(toWord),
    piped,
    nested,
    writesFile: node.redirects.some(writesFile),
  };
}

/** Never throws on bad syntax: the parser gives what it could read. */
export function parseCommandLine(source: string): CommandLine {
  const script = parse(source);
  const line: CommandLine = {
    steps: [],
    documents: [],
    readsFile: false,
    hidesFailure: script.commands.length > 1,
  };
  const visit = (node: SyntaxNode, piped: boolean, nested: boolean): void => {
    if (node.type === "Command") line.steps.push(toStep(node, piped, nested));
    else if (node.type === "HereDoc") {
      line.documents.push({ value: "", pos: node.body.pos, end: node.body.end });
    } else if (node.type === "HereString" && node.target) line.documents.push(node.target);
    else if (node.type === "Pipeline") {
      line.hidesFailure ||= node.commands.length > 1 && !nested;
      return node.commands.forEach((command, index) => visit(command, index > 0, nested));
    } else if (node.type === "AndOr") line.hidesFailure ||= node.operators.includes("||");
    else if (node.type === "Redirect") {
      line.readsFile ||= node.operator === "<" && node.target?.value !== "/dev/null";
    } else if (node.type === "CompoundList") line.hidesFailure = true;
    const inner = nested || node.type === "CommandExpansion" || node.type === "ProcessSubstitution";
    const first = line.steps.length;
    forEachChild(node, (child) => {
      visit(child, false, inner);
      // In `{ echo a; echo b; } > file`, the redirection is the group's.
      if (writesFile(child)) { for (const step of line.steps.slice(first)) step.writesFile = true; }
    });
  };
  visit(script, false, false);
  return line;
}
