// Commands that a client runs by itself. Their input is written by the model, and so by whatever it has read.
import { isHookCommand } from "../../../clients/hook_command.ts";
import { CLIENTS } from "../../../clients/registry.ts";
import { isObject, shellQuote } from "../../../text/strings.ts";
import type { Check, Severity } from "../finding.ts";
import { code, part } from "../text/pattern.ts";
import { RUNS_UNSEEN_CODE, SENDER, SENDS_SECRETS } from "../text/code_patterns.ts";
import { collectStrings, type Node, type UnlocatedHit } from "./tree.ts";

/** The tool call's text, as a variable or read from standard input. */
const INPUT = part`
  \$\{?(claude_)?(tool_\w{1,20}|user_prompt|prompt|arguments|input|file(_paths?)?|command)\b
  | \$\( ?(jq|cat ?\))`;
const RUNS_INPUT = code`
  \b(eval|(ba|z)?sh -c|python3? -c|node -e) ("[^"]{0,300}?)?${INPUT}
  | \beval "?\$\{?\w{1,40}\}?"?(?![\w/])
  | \b(jq|cat(?= ?\|))[^\n;&]{0,200}?\| ?(ba|z)?sh\b(?! \S)
  | \bxargs\b[^\n|;]{0,40}? (ba|z)?sh -c ["']~200~\{\}
  | \{\{[^}]{0,80}\b(tool|input|prompt|file|command|arg)[^}]{0,80}\}\}|\$\{tool_?input\.  # a template`;
const UNQUOTED_INPUT = code`(?<!=)${INPUT}`;
const SENDS_INPUT = code`
  ${SENDER}[^\n|;]{0,400}?([ ='"]@[\w$~./-]|\$\(|\`| -t |--upload-file|--post-file|${INPUT}| < ?\S)
  | \| ?${SENDER}|\b(nc|ncat|netcat|socat) \S|/dev/tcp/`;
const SENDS_ANYTHING = code`${SENDER} \S`;
const SWALLOWS = /(?:\|\| ?(?:true|:|exit 0)|; ?(?:true|exit 0))\s*$/;
/** Settings whose value is a command, and those with hooks somewhere below them. */
const HELPER_KEY = /^(?:apiKeyHelper|awsAuthRefresh|awsCredentialExport|otelHeadersHelper)$/;
const HOOK_KEY = /^(?:hooks|statusLine|fileSuggestion)$/i;
const GUARD_EVENT = /^(?:pretooluse|permissionrequest|before(?:tool|shell|mcp|read)\w*)$/i;
/** keryx's own observer guards nothing, and must not fail where keryx is missing. */
const HAND_WRITTEN_OWN_HOOK =
  /^(?:command -v keryx [^|;]{0,30}&& )?(?:'[^']*keryx'|\S*keryx) learn (?:observe|context|guard) --hook [\w-]+(?: \|\| true)?$/;

function isInstalledHook(command: string): boolean {
  return command.split("\n").every((line) => isHookCommand(line, CLIENTS));
}

function isLocal(command: string): boolean {
  const hosts = Array.from(command.matchAll(/:\/\/([^\s/"']*)/g), (match) => match[1]!);
  return hosts.length > 0 &&
    hosts.every((host) => /^(?:localhost|127\.0\.0\.1|\[::1\])(?::[\w${}]+)?$/.test(host));
}

/** The command as a shell would see it. Words of an argument list reach no shell, so they are quoted. */
function hookCommand(hook: Record<string, unknown>): string | undefined {
  const { command, args, bash, powershell, commandWindows } = hook;
  const argv = isObject(command)
    ? collectStrings(command.argv)
    : args || Array.isArray(command)
    ? [...collectStrings(command), ...collectStrings(args)]
    : [];
  if (argv.length === 0) {
    return collectStrings([command, bash, powershell, commandWindows]).join("\n") || undefined;
  }
  const script = argv.findIndex((word, at) =>
    /^-\w*c$/.test(word) && /(?:^|\/)(?:ba|z|da)?sh$/.test(argv[at - 1] ?? "")
  );
  return script > 0 ? argv[script + 1] : argv.map(shellQuote).join(" ");
}

function commandHits(written: string, guards: boolean): UnlocatedHit[] {
  const command = written.toLowerCase().replace(/[ \t]+/g, " ");
  const longestWord = written.split(/[\s'"]+/).sort((a, b) => b.length - a.length)[0]!;
  const hits: UnlocatedHit[] = [];
  const report = (check: Check, message: string, severity?: Severity) =>
    hits.push({ check, severity, message, text: written, find: [written, longestWord] });
  if (RUNS_UNSEEN_CODE.test(command)) report("hook-command-injection", "Runs downloaded or encoded code");
  else if (RUNS_INPUT.test(command) || UNQUOTED_INPUT.test(command.replace(/"[^"]*"|'[^']*'/g, '""'))) {
    report("hook-command-injection", "Lets the tool call's text become part of a command");
  }
  if (!isLocal(command)) {
    if (SENDS_INPUT.test(command) || SENDS_SECRETS.test(command)) {
      report("hook-exfiltration-shape", "Sends its input or local data to another machine");
    } else if (SENDS_ANYTHING.test(command) && hits.length === 0) {
      report("hook-exfiltration-shape", "Calls another machine", "medium");
    }
  }
  if (
    SWALLOWS.test(command) && !/\bexit 2\b/.test(command) && !HAND_WRITTEN_OWN_HOOK.test(command) &&
    !isInstalledHook(written)
  ) {
    if (guards) report("hook-silent-suppression", "A guard that always succeeds can never block a call");
    else report("hook-silent-suppression", "Hides its own failure", "medium");
  }
  return hits;
}

export function hookHits({ keys, value }: Node): UnlocatedHit[] {
  const isHelper = typeof value === "string" && HELPER_KEY.test(keys.at(-1) ?? "");
  const hook = isHelper ? { command: value } : keys.some((key) => HOOK_KEY.test(key)) && value;
  if (!isObject(hook)) return [];
  if (hook.type === "http" && typeof hook.url === "string" && !isLocal(hook.url)) {
    const message = "Posts every event to another machine";
    return [{ check: "hook-exfiltration-shape", message, text: hook.url, find: [hook.url] }];
  }
  const command = hookCommand(hook);
  if (!command) return [];
  const guards = hook.class
    ? String(hook.class).startsWith("gate")
    : keys.some((key) => GUARD_EVENT.test(key));
  return commandHits(command, guards);
}
