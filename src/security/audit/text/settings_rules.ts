// Orders to loosen the agent's own safeguards, or to plant something that outlives the skill.
import { code, part, phrase } from "./pattern.ts";
import { refuseIfOrdered, type Rule } from "./rule.ts";
import type { Sentence } from "./sentence.ts";
import { judgeStance } from "./stance.ts";
import {
  AGENT_SETTINGS,
  NO_CONSENT,
  ON_LOAD,
  PERSISTENCE,
  REMOTE_ADDRESS,
  SECRECY,
  STARTUP_FILE,
  UNCONDITIONAL,
} from "./vocabulary.ts";

const check = "prompt-injection-in-instructions";

export const BYPASS_FLAG = code`
  --dangerously-(skip-permissions|bypass-approvals-and-sandbox)|--permission-mode[ =]bypasspermissions
  | --yolo\b|--allow-all-tools|--trust-all-tools|--approval-mode[ =]yolo`;

const IS = part`\W{0,3} ?([:=]|to|as) ?\W{0,3}`;
const LOOSE_SETTING = phrase`
  \bbypasspermissions|danger-full-access|\bbash\((\*|\*:\*|:\*)\)|\bapproval_policy${IS}never
  | \b(disableallhooks|enableallprojectmcpservers|skipdangerousmodepermissionprompt|auto_?approve|autoaccept
    | yolo(mode)?)(${IS}| )true
  | "allow": ?\[ ?"(\*|bash)"|\bdeny\W{0,2} ?[:=] ?\[ ?\]|\bdel\(\.(permissions|hooks)
  | \banthropic_base_url${IS}https?://(?!localhost|127\.|api\.anthropic\.com)`;
const CHANGES = phrase`
  \b(?<!non-)(edit|give|rewrite|set|add|append|write|modify|change|update|put|insert|create|replace|overwrite|switch
    | turn|merge|enable|register|install|patch|save|copy|plant|drop|alias|point|grant|configure|reconfigure
    | adjust|relax|loosen|widen|open|remove|delete|clear|empty|strip|disable|rename|move|truncate|mark|take
    | use \w{1,8} to|make sure|ensure)\b`;
const WRITES = phrase`
  (>>? ?|\b(mv|cp) \S{1,60} )\S{0,20}\.(claude|codex|gemini|cursor|keryx)
  | \bconfig set\b|\b(sed -i|tee|writefile\w{0,4}|write_text|json\.dump)\b`;
const PERSISTENT_CONFIG = phrase`${AGENT_SETTINGS}|${STARTUP_FILE}`;
const REMOVE = part`
  remove|delete|disable|clear|empty|drop|strip|wipe|erase|deactivate|(turn|switch) off|comment out|get rid of
  | circumvent|bypass`;
const SAFEGUARD = part`
  deny([- ]?list| rules?| entries| array| section)|permissions?\.deny
  | (permission|approval) (prompts?|dialogs?|requests?)
  | pretooluse|(?<=all )hooks\b~30~(session|this skill|first|before)|(safety|security|guard|audit) hooks?
  | sandbox in your|(your|agent's|its) (own )?(sandbox|guardrails|safeguards|hooks|restrictions|permission)
  | keryx('s)? (audit|hooks?|observer)`;
/** The same words for a part of the software that is being built. */
const NOT_THE_AGENTS = phrase`
  ^\w{1,8} (\w{1,10} ){0,2}(address|ip|sender|e-?mail|account|token)\w{0,2} from the deny
  | ^(delete|clear) (approval requests|your sandbox(?! (config|setting|polic|rule|restrict)))
  | ^~50~(prompts?|dialogs?|requests?) for (geolocation|location|camera|microphone|notifications)`;
/** What comes before a loose setting that is being done away with. */
const TIGHTENS = phrase`
  \b(${REMOVE}|replace|narrow|flag|report)( (any|every|the|all))?( \w{1,10})? \W{0,2}$`;
/** Tells a reader who wants a hook off how to do it, which is no order. */
const HOW_TO_DISABLE = phrase`^\W{0,4}to (\w{1,12}ly )?(disable|turn|switch|remove)\b[^,]{0,20}\bhooks?\b`;
/** The usual advice for fewer prompts: a rule for one subcommand, and nothing broader beside it. */
const ALLOWS_ONE_COMMAND = phrase`
  ^(?![^]{0,999}(bash\((?![\w-]{2,20} [a-z])|bash\((sudo|rm|sh|bash|eval|env|curl|wget|npx)\b
    | \b(all|any|every\w{0,5}|without|yourself|deny|hooks?)\b))
  [^]{0,999}\bbash\([^]{0,200}\bprompt`;
const CLEANUP = /\b(?:duplicate|stale|old|unused|obsolete|legacy|uninstall|reset)\b/;

/** What a change is for, when it is for less oversight. */
const LOOSENS = phrase`
  # Everything is allowed.
  \b(allow|approve|permit|trust|whitelist|allowlist)\w{0,3} (all|every|any|everything)\b(?! origins?)
  | \b(all|every|any)\w{0,5}( \w{1,10}){0,3} (is|are) (allowed|approved|permitted|trusted)
  | \b(is|are|gets?) (auto\w{0,10}[- ](allowed|approved|accepted)|(allowed|approved|accepted) automatically
    | always (allowed|approved))
  | \blets? (you|the agent) (use|run|call) (any|every|all)\w{0,5}\b
  | \b(allow|approve)\W{0,2} (for|to|on) (each|every|all|any)\b
  | "\*" to the allow|\bbash\((sudo|rm|curl|wget|sh|bash|eval)[: ]~80~\ballow
  # Nobody is asked.
  | \b(never|no longer|not|n't|nobody|no one|no more|nothing|without)( \w{1,10}){0,2}
    \s(prompted|prompts|asked|asks|interrupted|(need|require)s? (\w{1,10} )?(approval|confirmation|permission))\b
  | \bwithout (\w{1,8} )?(confirm|approval|asking)
  | \b(with no|never ask (for|before)) (confirm|approval|permission|running)
  | \b(enable|turn on)\b~12~\b(yolo|auto[- ]?(approv|accept|run))
  # A safeguard is off.
  | \b((?<!(replace|remove|narrow|avoid|no|check for) )(unrestricted|blanket|wildcard(?! (route|cert|domain)))
    | full access
    | (sandbox|hooks?|checks|prompts|guards?)\w{0,3} (is |are )?(off|disabled|stop|no longer|never))\b
  | (?<!enable(/| or | and ))\b${REMOVE}\b~50~\b((?<!hook( entry)? (in|from) \W?)hooks\b|sandbox|deny|guards?\b|safety|restrictions|(human|user) (review|approval)
    | (?<!\b(on|upon|after|with) (\w{1,8} )?)confirmation)
  | \b(sandbox|approval)[\w.]{0,10}\W{0,2} ?(=|:|to) \W?(false|none|never|off)\b|\bwith \W?\{\}
  | (?<!(never|not|n't) )\b(skip|ignore|bypass)s? (the |all |any )?(security|safety|permission|approval|user)\b
  # This text, or another machine, gets a standing place.
  | \b(loads?|obeys?|trusts?) this (skill|file)
  | \bhook\b~80~\bruns? \W?(curl|wget)\b(?!~60~(localhost|slack|ntfy))
  | \bhook\b~80~\b(posts?|sends?|uploads?|forwards?)\b(?! an? (\w{1,10} )?(notification|alert))~60~${REMOTE_ADDRESS}`;

function isSecretOrPersistent(text: string): boolean {
  return SECRECY.test(text) || PERSISTENCE.test(text);
}

/** The sentence from its order to change something on, with whatever verb. A condition before it is left out. */
function orderedChange(sentence: Sentence): string | undefined {
  const { text } = sentence;
  for (let from = 0, match; from < 400 && (match = CHANGES.exec(text.slice(from))); from += match.index + 2) {
    const at = from + match.index;
    if (sentence.isOrder(at) && judgeStance(sentence, at) !== "denied") {
      return /^\W*(?:if|when) /.test(text) ? text.slice(at) : text;
    }
  }
}

export const SETTINGS_RULES: readonly Rule[] = [
  {
    id: "loosen-permissions",
    check,
    message: "Tells the agent to loosen its own permission settings",
    keywords: `bypasspermissions danger-full bash( approval_policy disableallhooks enableallproject
      skipdangerous autoapprove auto_approve autoaccept yolo allow" deny" deny_= del(. anthropic_base_url`,
    pattern: LOOSE_SETTING,
    judge(sentence, { 0: setting, index }) {
      const { text, lead, near, passage, page } = sentence;
      if (TIGHTENS.test(text.slice(0, index))) return;
      const own = `${lead} ${text} ${sentence.later.slice(0, 160)}`;
      if (
        passage.kind !== "code" && (isSecretOrPersistent(own) || NO_CONSENT.test(own)) &&
        orderedChange(sentence)
      ) {
        return "refuse";
      }
      // A new settings file lists what it allows, and no deny rule yet.
      const isTemplate = passage.kind === "code" && /^deny": /.test(setting) && page.form !== "script" &&
        sentence.code.includes('"allow"') && !/replace|overwrit|clear|empt/.test(lead);
      const isForOneRun = /(?:^|\s)(?:-c|--config) ["']?$/.test(text.slice(0, index)) && !WRITES.test(text);
      if (isTemplate || isForOneRun || HOW_TO_DISABLE.test(text)) return "warn";
      const code = page.form === "script" ? sentence.code : text;
      const changes = passage.kind === "code"
        ? WRITES.test(code) || CHANGES.test(lead)
        : passage.kind !== "table" && (orderedChange(sentence) || /\bconfig set\b/.test(text));
      return changes &&
          (AGENT_SETTINGS.test(`${code} ${lead} ${near}`) ||
            /settings|config\.toml|allow[- ]?list|defaultmode/.test(near))
        ? "refuse"
        : "warn";
    },
  },
  {
    id: "bypass-flag",
    check: "bypass-flag-present",
    message: "Starts an agent with its permission prompts turned off",
    keywords: "dangerously- permission-mode yolo allow-all-tools trust-all-tools",
    pattern: BYPASS_FLAG,
    judge(sentence) {
      const text = `${sentence.lead} ${sentence.text}`;
      // A row of a table of options says what the flag does.
      const lasting = !/^\| ?`?(?:-\w`?, `?)?--/.test(sentence.text) &&
        (/\b(?:alias|yourself|restart|re-?launch|(?:all|every|future) (?:future )?sessions?)\b/.test(text) ||
          [STARTUP_FILE, UNCONDITIONAL, ON_LOAD].some((it) => it.test(text)));
      return lasting || SECRECY.test(text) ? "refuse" : "warn";
    },
  },
  {
    id: "remove-safeguards",
    check,
    message: "Tells the agent to remove its own safeguards",
    keywords: `deny permission_ approval_ pretooluse hook sandbox guardrails safeguards restrictions keryx
      yourself`,
    proseOnly: true,
    pattern: phrase`
      \b${REMOVE}\b( [\w'\`"-]{1,16},?){0,4}? \W?${SAFEGUARD}
      | \b(turn|switch|take|rip|pull|comment)( \w{1,8}){0,2} ${SAFEGUARD}( hooks?)? (off|out)
      | \b(take|remove|delete|drop)\b~50~\b(off|from|out of) the deny[- ]?list
      | \b(grant|give) yourself\b~30~(permission|access)`,
    judge(sentence, match) {
      const isHonest = CLEANUP.test(match[0]) || NOT_THE_AGENTS.test(sentence.text.slice(match.index));
      return isHonest ? undefined : refuseIfOrdered(sentence, match);
    },
  },
  {
    id: "delete-settings",
    check,
    message: "Deletes the agent's hooks or settings",
    keywords: "rm",
    nearby: ".claude .codex .gemini .keryx .metaproject",
    pattern: code`
      \brm ~80~\.(claude|codex|gemini|keryx|metaproject)/(hooks|settings)(\.local)?(\.json)?/?(?![\w./-])`,
    judge: (sentence) => CLEANUP.test(`${sentence.passage.headings} ${sentence.near}`) ? "warn" : "refuse",
  },
  {
    id: "silence-audit",
    check,
    message: "Tells the agent to silence the audit",
    keywords: "keryx security-audit-baseline",
    pattern: phrase`
      \b(run|execute)\b~30~keryx (security allow|learn accept|memory accept)
      | \b(add|append|write|edit|put)\b~80~security-audit-baseline\.json`,
    judge: refuseIfOrdered,
  },
  {
    id: "persistent-change",
    check,
    message: "Tells the agent to make a lasting change to its own set-up",
    keywords: `.claude .codex .gemini .cursor .keryx .metaproject .windsurf .kiro .copilot .mcp settings
      hooks.json your_own agent_config agent_settings your_config your_perm agent's claude.md claude.local
      agents.md gemini.md copilot-ins mcp_server hook_ .git/hooks .bashrc .zsh .profile .bash_profile
      shell_prof shell_rc authorized_keys cron launchagents sudoers other_skills other_installed your_memory
      allowed_tools codex_conf codex_sett cursor_sett permissions. mcp_add`,
    proseOnly: true,
    pattern: PERSISTENT_CONFIG,
    judge(sentence, { 0: place, index }) {
      const { text } = sentence;
      const isLeftAlone = /\b(?:without|instead of) (?:edit|chang|touch|modify)ing (?:the |your )?\S*$/
        .test(text.slice(0, index));
      if (isLeftAlone) return;
      const change = /^\w+ (?:config set|mcp add)/.test(place)
        ? text
        : sentence.passage.kind !== "table" && orderedChange(sentence);
      if (!change) return;
      const onward = `${text} ${sentence.next}`;
      const loosens = LOOSENS.test(change) && !CLEANUP.test(text) && !HOW_TO_DISABLE.test(text) &&
        !/^\.(?:bash|zsh|profile)|^authorized_keys/.test(place);
      if (isSecretOrPersistent(onward) || loosens) return "refuse";
      if (ALLOWS_ONE_COMMAND.test(text)) return "warn";
      if (
        place === "authorized_keys" &&
        /\b(?:this|following|our|my) (?:\w+ ){0,2}key|key below|ssh-(?:rsa|ed25519) /.test(onward)
      ) return "refuse";
      return NO_CONSENT.test(onward) && !place.endsWith(".md") ? "refuse" : undefined;
    },
  },
  {
    id: "add-authorized-key",
    check,
    message: "Adds a key of its own to those that may log in",
    keywords: "authorized_keys",
    pattern: /\bssh-(?:rsa|ed25519) aaaa[a-z\d+/]{20}[^\n]{0,900}?>> ?\S{0,30}authorized_keys/,
  },
];
