import { UsageError } from "../../refusal.ts";
import { shellQuote } from "../../text/strings.ts";
import { type Context, kebab, type Spec } from "../command.ts";

/** What may follow a command's words (`learn`), or its words and a flag (`learn list --scope`). */
type Table = Map<string, { words: Set<string>; files: boolean }>;

function buildTable(commands: readonly Spec[]): Table {
  const table: Table = new Map();
  const add = (after: string, words: readonly string[], files = false) => {
    const known = table.get(after);
    table.set(after, {
      words: new Set([...known?.words ?? [], ...words]),
      files: files || (known?.files ?? false),
    });
  };
  add("keryx", ["permissions", "--help", "--version"]);
  for (const { name, flags = {}, args = {} } of commands) {
    const words = ["keryx", ...name.split(" ")];
    for (let at = 1; at < words.length; at++) add(words.slice(0, at).join(" "), [words[at]!]);
    const [first] = Object.values(args);
    const flagWords = ["--help", ...Object.keys(flags).map((key) => `--${kebab(key)}`)];
    add(`keryx ${name}`, [...first?.suggests ?? [], ...flagWords], first !== undefined && !first.suggests);
    for (const [key, { kind, suggests, values = suggests }] of Object.entries(flags)) {
      if (kind !== "boolean") {
        add(`keryx ${name} --${kebab(key)}`, values ?? [], !values && kind !== "number");
      }
    }
  }
  return table;
}

/** The lookup that bash and zsh share. It sets `reply` (words) and `files`, or fails for an unknown key. */
function lookupFunction(table: Table): string {
  const cases = [...table].map(([key, { words, files }]) =>
    `    ${shellQuote(key)}) reply=(${[...words].map(shellQuote).join(" ")}) files=${files ? 1 : "''"} ;;`
  );
  return `_keryx_lookup() {
  case "$1" in
${cases.join("\n")}
    *) return 1 ;;
  esac
}
_keryx_offer() {
  local at=keryx word last=
  for word in "$@"; do
    case "$word" in -*) ;; *) _keryx_lookup "$at $word" && at="$at $word" ;; esac
    last=$word
  done
  case "$last" in --*) _keryx_lookup "$at $last" && return ;; esac
  _keryx_lookup "$at"
}`;
}

const SCRIPTS: Record<string, (table: Table) => string> = {
  bash: (table) =>
    `${lookupFunction(table)}
_keryx() {
  local -a reply
  local files current=\${COMP_WORDS[COMP_CWORD]}
  local last=\${current##*,}
  _keryx_offer "\${COMP_WORDS[@]:1:COMP_CWORD-1}"
  COMPREPLY=()
  # With no reply, bash falls back on file names.
  if [[ -z $files || $current == -* ]]; then
    COMPREPLY=($(compgen -P "\${current%"$last"}" -W "\${reply[*]}" -- "$last"))
  fi
}
complete -o default -F _keryx keryx`,

  zsh: (table) =>
    `#compdef keryx
${lookupFunction(table)}
_keryx() {
  local -a reply
  local files
  _keryx_offer "\${(@)words[2,CURRENT-1]}"
  if [[ -z $files || $PREFIX == -* ]]; then compset -P '*,'; compadd -a reply; else _files; fi
}
if [[ $funcstack[1] == _keryx ]]; then _keryx "$@"; else compdef _keryx keryx; fi`,

  fish: (table) =>
    `function __keryx_lookup
  switch $argv[1]
${
      [...table].map(([key, { words, files }]) =>
        `    case ${shellQuote(key)}\n      printf '%s\\n' ${
          [files ? "files" : "none", ...words].map(shellQuote).join(" ")
        }`
      ).join("\n")
    }
    case '*'
      return 1
  end
end
function __keryx_offer
  set -l at keryx
  set -l typed (commandline -opc)
  for word in $typed[2..]
    string match -q -- '-*' $word; and continue
    __keryx_lookup "$at $word" >/dev/null; and set at "$at $word"
  end
  string match -q -- '--*' $typed[-1]; and __keryx_lookup "$at $typed[-1]"; or __keryx_lookup $at
end
function __keryx_words
  set -l listed (string match -r '.*,' -- (commandline -ct))
  for word in (__keryx_offer)[2..]
    printf '%s\\n' "$listed$word"
  end
end
complete -c keryx -f -a '(__keryx_words)'
complete -c keryx -n 'test (__keryx_offer)[1] = files' -F`,
};

export async function completions(
  { shell }: { shell: string },
  { out, listCommands }: Context,
): Promise<void> {
  if (!Object.hasOwn(SCRIPTS, shell)) {
    throw new UsageError(`There are no completions for ${shell}`, "Choose bash, zsh or fish.");
  }
  out.line(SCRIPTS[shell]!(buildTable(await listCommands())));
}
