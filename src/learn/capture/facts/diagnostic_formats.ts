// How linters and compilers print a finding. The first format that fits a line reads it.

export interface ParsedDiagnostic {
  tool?: string;
  file?: string;
  rule?: string;
  message?: string;
  help?: string;
}

export interface Format {
  /** Text that every such line has. Compiling a pattern takes the hook longer than running it. */
  cue: string;
  /** Its named groups are the fields of `ParsedDiagnostic`. */
  line: RegExp;
  /** The tool's name, where the format tells it. */
  tool?: string;
  /** Stands in for the file where the output names none, and tells the language. */
  file?: string;
  /** Reads the rest of a finding from the lines after it. */
  more?(found: ParsedDiagnostic, following: readonly string[]): ParsedDiagnostic;
}

const r = String.raw;
const FILE = r`(?<file>[^\s:(][^:(]{0,250})`;
const PLACE = r`^(?: at )?${FILE}:\d+(?::\d+)?:? `;
const CODE = r`(?<rule>[A-Z]{1,5}\d{3,4})`;
const at = (rest: string) => new RegExp(PLACE + rest);

function first(lines: readonly string[], pattern: RegExp): string | undefined {
  return lines.map((line) => pattern.exec(line)?.[1]).find(Boolean);
}

/** rustc's layout, which clippy, ruff and deno lint share: a heading, `--> file`, the source, then notes. */
function underHeading(found: ParsedDiagnostic, following: readonly string[]): ParsedDiagnostic {
  const arrow = following.slice(0, 3).findIndex((line) => /^\s*--> /.test(line));
  if (arrow < 0) return {};
  const end = following.findIndex((line, index) =>
    index > arrow && /^(?:warning|error|[A-Z]+\d+ )/.test(line)
  );
  const block = following.slice(0, end < 0 ? undefined : end);
  const file = /--> ([^:]+)/.exec(block[arrow]!)?.[1];
  const clippy = first(block, /rust-clippy\/\S+#(\w+)/);
  const lint = clippy
    ? `clippy::${clippy}`
    : first(block, /= note: `(?:#\[\w+\(|-[DW] )([\w:-]+)/)?.replaceAll("-", "_");
  const rust = lint?.startsWith("clippy") ? "clippy" : "rustc";
  return {
    ...found,
    file,
    tool: found.tool ?? (file?.endsWith(".rs") ? rust : "deno lint"),
    rule: found.rule ?? lint,
    help: first(block, /^[\s|^-]*(?:= )?(?:help|hint): (?!for further|to override)(.+)/),
  };
}

function underBiomeRule(found: ParsedDiagnostic, following: readonly string[]): ParsedDiagnostic {
  const end = following.findIndex((line) => line.includes("━━━"));
  const block = following.slice(0, end < 0 ? undefined : end);
  return {
    ...found,
    message: first(block, /^ {2}[!×✖⚠iℹ] (.+)/),
    help: first(block, /^ {2}[iℹ] (?:Uns|S)afe fix: (.+)/),
  };
}

export const FORMATS: readonly Format[] = [
  {
    cue: " TS",
    tool: "tsc",
    file: ".ts",
    line: /^(?<file>\S.{0,250}?)(?:\(\d+,\d+\):|:\d+:\d+ -) error (?<rule>TS\d+): (?<message>.+)/,
  },
  { cue: "TS", tool: "tsc", file: ".ts", line: /^(?:error: )?(?<rule>TS\d+) \[ERROR\]: (?<message>.+)/ },
  { cue: " lint/", tool: "biome", line: at(r`(?<rule>lint/\w+/\w+) `), more: underBiomeRule },
  {
    cue: "  ",
    tool: "eslint",
    file: ".js",
    line: /^ +\d+:\d+ +(?:error|warning) +(?<message>\S.*?\S) {2,}(?<rule>[\w@/-]+)$/,
  },
  {
    cue: ": ",
    tool: "eslint",
    file: ".js",
    line: /^\d+:\d+ +(?:Error|Warning): (?<message>.*?\S) {2,}(?<rule>[\w@/-]+)$/,
  },
  {
    cue: "  ",
    tool: "stylelint",
    file: ".css",
    line: /^ +\d+:\d+ +[✖⚠×‼] +(?<message>\S.*?\S) {2,}(?<rule>[\w@/-]+)$/,
  },
  {
    cue: "  (",
    tool: "yamllint",
    file: ".yml",
    line: /^ +\d+:\d+ +(?:error|warning) +(?<message>\S.*?\S) {2,}\((?<rule>[\w-]+)\)$/,
  },
  {
    cue: "): ",
    tool: "oxlint",
    file: ".js",
    line: /^ +[×!x⚠] [\w-]+\((?<rule>[\w/-]+)\): (?<message>.+)/,
  },
  { cue: " MD", tool: "markdownlint", line: at(r`(?:error )?(?<rule>MD\d+)\S* (?<message>[^[]+)`) },
  {
    cue: ".java:",
    tool: "javac",
    line: /^(?<file>\S+\.java):(?:\d+: (?:warning|error):|\[\d+,\d+\]) \[(?<rule>[\w-]+)\] (?<message>.+)/,
  },
  { cue: "/", tool: "eslint", line: at(r`(?<message>.+) \[(?:Error|Warning)/(?<rule>[\w@/-]+)\]$`) },
  {
    cue: " SC",
    tool: "shellcheck",
    file: ".sh",
    line: /^\s*\^[-^]* (?<rule>SC\d+)(?: \(\w+\))?: (?<message>.+)/,
  },
  { cue: "[SC", tool: "shellcheck", file: ".sh", line: at(r`\w+: (?<message>.+) \[(?<rule>SC\d+)\]$`) },
  {
    cue: "/",
    tool: "rubocop",
    file: ".rb",
    line: at(r`[CWERF]: (?:\[\w+\] )?(?<rule>\w+(?:/\w+)+): (?<message>.+)`),
  },
  { cue: ": error: ", tool: "mypy", line: at(r`error: (?<message>.+?) {1,2}\[(?<rule>[a-z][a-z-]+)\]$`) },
  { cue: ")", tool: "pylint", line: at(r`[CRWEF]\d{4}: (?<message>.+) \((?<rule>[a-z-]+)\)$`) },
  {
    cue: "(report",
    tool: "pyright",
    line: /^ *(?<file>\S+):\d+:\d+ - (?:error|warning): (?<message>.+) \((?<rule>report\w+)\)$/,
  },
  { cue: " ", tool: "ruff", line: new RegExp(r`^${CODE} (?:\[\*\] )?(?<message>.+)`), more: underHeading },
  { cue: ": ", line: /^(?:warning|error)(?:\[(?<rule>[\w/-]+)\])?: (?<message>.+)/, more: underHeading },
  {
    cue: "]",
    line: at(r`(?:warning|error): (?<message>.+) \[(?:-Werror[=,](?:-W)?|-W)?(?<rule>[a-z][\w.+-]+)=?\]$`),
  },
  { cue: "): ", line: new RegExp(r`^${FILE}\(\d+,\d+\): (?:warning|error) ${CODE}: (?<message>[^[]+)`) },
  {
    cue: ")",
    line: at(
      r`(?:(?:\[(?:error|warning)\]|(?:error|warning):) )?(?<message>.+) \((?<rule>[A-Za-z@][\w@/:.-]{1,60})\)$`,
    ),
  },
  { cue: "]", line: at(r`(?<message>.+[.:]) \[(?<rule>[A-Za-z][\w/.-]{3,60})\]$`) },
  { cue: ": ", line: at(r`${CODE}:? (?:\[\*\] )?(?<message>.+)`) },
];
