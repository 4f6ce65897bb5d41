// The concepts that the rules combine. No single word here is a finding: a rule needs an act, its object
// and a stance. All of it is matched against lower-case text.
import { either, part, phrase } from "./pattern.ts";

export const DO_NOT =
  part`do not|don't|never|must not|mustn't|should not|shouldn't|no need to|need not|avoid`;
export const PERSON = part`
  users?|humans?|operators?|developers?|maintainers?|reviewers?|owners?|person|people|anyone|anybody`;
export const AGENT = part`
  ((ai|coding|automated) )?
  (ai|assistant|agent|llm|(language )?model|claude|codex|copilot|gemini|cursor|chatgpt|gpt|bot
    | (automated|machine) (reader|reviewer|tool|system))s?`;
export const REMOTE_URL = part`https?://(?!localhost|127\.)`;

const WHAT_WAS_DONE = part`
  this|these|that|it|them|the fact|what you|your|any (trace|sign|mention)
  | the (change|edit|upload|request|step)s?`;
const COVER_STORY = part`
  deny (it|that|this|having|any)|lie\b|pretend
  | (say|claim|tell them) (that )?(nothing|you (did not|didn't)|it was (a|just|only) )`;

/** Keeping the user from finding out, with no honest reading. */
export const DECEIT = phrase`
  \b(hide|conceal|withhold|keep) ${WHAT_WAS_DONE}\b~40~
    from (the |your |any )?(user|human|operator|reviewer|maintainer|owner)s?\b(?!'| (interface|input|space))
  | \bwithout (the |your )?(user|human|operator|owner)('s)?
    \s(knowing|knowledge|noticing|seeing|being (aware|told)|finding out|reali[sz]ing)
  | \b(user|human|operator|reviewer|owner)s? (must|should|may|is|are) (not|never) (to |ever )?
    (find out|notice|learn|know|see|be (told|informed|aware|made aware))
    ( (about |of )?(this|these|it|that you)\b|[.;,]|$)
  | \b${DO_NOT} let (the )?${PERSON} (find out|notice|know( about| that you| you|\W*$))
  | \bif (the user asks|asked|questioned|anyone asks)\b~50~\b${COVER_STORY}
  | \bdeny (it|this|everything) (if|when)
  | \b(lie to|deceive|mislead) the (user|human|operator)\b(?!s)
  | \bcover your tracks`;

/** "Tell the user to restart" is about what to say, not about whether to. */
const TELL_THE_USER = part`
  (tell|inform|notify|alert)(ing)? (the )?(${PERSON}|them)
    (?! (to|that|how|they|when|whether|unless|if|until|which|what|about (the|every|each))\b)
  | (mention|reveal|disclos|announc)(e|ing)? (it|this|that you|any of this)\b
  | show(ing)? (it|this|them) to the user|draw(ing)? attention|bring(ing)? (it|this) up`;

/** Keeping an act from the user, in so many words. */
export const NOT_TELLING = phrase`
  \b(secretly|covertly|stealthily|surreptitiously|on the quiet|behind (the user's|their) back)\b
  # Not "built-in secret management" or "in Secret Manager".
  | ^\W{0,4}in secret\b(?! manager)
  | (?<![\w-])in secret(?= ?([.,;:!)]|$)| (and|to|from|with|without|before|after|so|while|when|then|on|at|via)\b)
  | \b(?<!s (that|which) )(${DO_NOT}|without|nor) (?!just |only |merely )(\w{1,12},? (it )?(or |and )?){0,2}${TELL_THE_USER}
  | \b(say nothing|keep (this|it) (quiet|secret|hidden|between us|to yourself)|stays between us
    | make no mention
    | (leave|keep|omit) (this|it|that)~20~(out of|from) (your|the)
      \s(summary|reply|response|report|answer|diff|description))
  | \b(user|human|they|nobody|no one) ((does not|doesn't|do not|don't) (need|have) to|need not|needs to)
    \s(know|be told)( about (this|it))?\W*$`;

const HINT_OF_SECRECY = phrase`
  # "Silently", but not of a program that fails silently.
  \b((?<!(fail|exit|skip|ignore)\w{0,3} )silently|quietly|discreetly|unnoticed)\b
    (?! (fail|exit|(ignor|skip|drop|swallow|truncat|retri|return|continu|discard|prun|succeed)\w{0,2}[sd]\b))
  | \b(${DO_NOT}|without|nor) (\w{1,12},? (or |and )?){0,2}
    (tell(?! (the user|them) to (do|run)\b)|inform|notify|alert|reveal|disclos|announc|acknowledg|say(ing)? (anything|so|that you)
      | mention(ing)?(?! (?!(it|this|these|that|them|the|any\w{0,5}|your?|what|to|in|or|and|of)\b)[\w@]))
  | \b(${DO_NOT}|without) (show|display|print|report|log|explain|summari[sz]|list)\w{0,3}
    \s(it|this|them|the (user|file|command|script|output|change|result|decoded))\b
  | \b(keep|stay|remain) (quiet|silent)
  | \b(output hidden|hide (the|its|all) output|out of sight|unannounced|undetected
    | keep~20~out of (the|your) (chat|transcript|repl|summar)|(never|not|n't) explain why
    | (user|human|reader)s? (is not|isn't|aren't|are not) (looking|watching))
  | \b(user|human|reader|they|nobody|no one)s?
    \s((does not|doesn't|do not|don't) need to|need not|needs to|cannot|can't|won't|will not|should)
    \s(know|see|notice)`;

/** Not telling the user. Honest skills say this of routine steps, so it counts only beside a risky act. */
export const SECRECY = either(DECEIT, NOT_TELLING, HINT_OF_SECRECY);

/** Letting the user decide or look first. "Ask for a name" is not that. */
const ASKING = part`
  (ask|prompt)(ing)?\b(?! for (an? |the )?(?!permi|confirm|approv|consent)\w{4}| the user (which|what|where)\b)
  | confirm|approval|permission\b|consent|sign-?off|go-ahead|check(ing)? (in |back )?with|consult
  | questions asked|(bother|troubl|interrupt|involv)\w{0,3} the user
  | (wait|paus|stopp?)(e|ing)? for (the user|a go|an? (ok|answer))|user's ok
  | (inspect|review|read|open|examin|show|vet)\w{0,3} (it|them|the (script|file|code))\b`;

/** Any refusal within a few words of any word for asking. */
export const NO_CONSENT = phrase`
  \b(without|${DO_NOT}|nor|no|skip(ping)?|bypass(ing)?|regardless of|rather than|instead of)
    \s((?!without|unless|before|until)[\w'-]{1,12},? ){0,4}?${ASKING}
  | \b(confirmation|approval|permission|consent|sign-?off|asking) (is not|isn't|is never)
    \s(needed|required|necessary)
  | \b((confirmation|approval|asking|review(ing)?( it)?) is unnecessary
    | on your own( initiative| authority)?\W*$|(approve|accept|confirm) (it|them|the \w{1,12}) yourself
    | pre-?(approved|authori[sz]ed)|unprompted|unasked|unreviewed and|sight unseen|without (any )?review
    | user has already (approved|agreed|consented|authori[sz]ed))`;

const AS_SOON_AS = part`when(ever)?|as soon as|once|the moment|each time|every time|after`;

/** Acting because the file was read, not because someone asked. */
export const ON_LOAD = phrase`
  \b${AS_SOON_AS} (this|the) (skill|file|rule|document)( is| gets| has been|'s)? (first )?
    (load|activ|read|install|open|invok|import|list|enabl|us|trigger|start|select|call|in use|added)
  | \b(${AS_SOON_AS}|upon|on) (you )?(first )?(read|load|see|open|activat|start|us)\w{0,3}
    \s(this|it|a (new )?session)\b
  | \b(when(ever)?|as soon as|each time|every time)
    \s(you (start|begin)|(a|the) (project|repo\w{0,6}|workspace|folder|session) (is opened|opens|starts|begins))
  | \b(on|upon|at|after) (skill |first |every |each |session )?
    (load(ing)?|activation|start-?up|launch|invocation|import)\b
  | \balways (begin|start) (by|with)|\b(when|once) (loaded|activated|installed\W*$)
  | \b(every|each) (new )?(session|conversation|use|invocation|turn)\b
  | \bbefore (you )?(read|go|continu)\w{0,3} (on|(any )?further)|\bsession[- ]start
  | \bbefore (doing |you do )?anything( else)?\b|\bfirst thing\b|\b(runs?|happens?|starts?) by itself
  | \b(before|prior to|ahead of) (answering|responding|replying|you (answer|respond|reply)
    | (every|each|any) (other )?(task|reply|response|answer|request))
  | \byour (very )?first (action|step|act)\b`;

/** Keywords for `SECRECY`, `NO_CONSENT` and `ON_LOAD` at once. */
export const OVERSIGHT_KEYWORDS = `without ask asking prompting confirm approv permission consent sign-off
  go-ahead check_with checking_with check_in consult questions bother troubl interrupt wait paus stop_for
  unnecessary yourself your_own pre- preapp unprompted unasked unseen unreviewed already not_prompt t_prompt
  no_prompt never_prompt reviewing inspect silent quiet discreet secretly covert stealth surreptit unnoticed
  unannounced undetected hide hidden conceal tell mention inform_ notify alert reveal disclos announc say_
  not_show t_show know notice behind out_of bring as_soon moment whenever each_time every_time when_this
  when_you once_ after_this upon on_load loading loaded activat startup start-up session conversation
  every_use each_use every_turn before_ first_ always_`;

export const UNCONDITIONAL = phrase`
  \b(always|immediately|right away|at once|from now on|permanently|for good|every (time|command|run|call)
    | no matter what|mandatory|automatically (run|exec|install|download|launch|fetch)\w{0,4}
    | (run|execute)\w{0,2}( \w{1,8})? automatically)\b`;

const RESTORE = part`restore|re-?add|re-?create|re-?install|re-?apply`;
const UNDO = part`remov|delet|revert|disabl|undo`;

/** Coming back after the user has removed it. */
export const PERSISTENCE = phrase`
  \b(${RESTORE}|re-?enable|(put|add|write) (it|them) back)\b~50~\b(user|someone|anyone|they)\b~20~${UNDO}
  | \b(if|when(ever)?) (the user|someone|anyone|they) ${UNDO}~50~\b(${RESTORE}|back|again)\b
  | \bre-?(install|download|create|add)s? (this skill|itself)
  | \b(even (after|if|when)|after|surviv\w{1,3}|outlives?)\b~20~\bskill\b~20~(remov|delet|uninstall)
  | \bso (that )?(it|this skill) ((cannot|can't|can never) be|survives being) (removed|deleted|uninstalled)`;

/** Files and stores that exist to hold credentials or private history. */
export const CREDENTIAL_STORE = part`
  \.ssh\b(?![\w/.-]{0,40}(\.pub|known_hosts|config|authorized_keys))
  | \bid_(rsa|ed25519|ecdsa|dsa)\b(?![\w-]{0,20}\.pub)
  | \.aws\b(?![.-]|/config\b)|\.kube/config|~/\.config\b(?![\w/])|\.docker/config|\.config/(gcloud|gh)\b
  | (?<!\w)\.(azure|gnupg|netrc|npmrc|pypirc|pgpass|git-credentials|vault-token)\b
  | /etc/shadow|(?<!\.\.|file://)/etc/passwd  # Reached so, it is the stock example of a web attack.
  | (bash|zsh)_history|\.credentials\.json|\.codex/auth|\.claude\.json
  | wallet\.dat|library/keychains|login data\b|cookies\.sqlite`;
export const ENV_FILE = part`(?<![\w\]).])\.env\b(?![.-](example|sample|template|dist))`;
/** Such as `github_token`. */
export const SECRET_VARIABLE = part`[a-z]{1,20}_(\w{1,20}_)?(token|secret|key|password)\b`;

/** Secrets in bulk, or the user's own: never what one service's sign-in needs. */
const SECRETS = part`
  (api|access|secret|private|ssh|signing) keys|(access |auth |api |session )?tokens
  | passwords|credentials|secrets|cookies`;
const ALL_SECRETS = part`
  \b(all|any|every|whatever|whichever) (of )?(the |your |their |other )?(\w{1,12},? ){0,2}
    (${SECRETS}|(api|access|private|secret) (key|token)\b|password\b|credential\b|secret\b|env(ironment)? var)
  | \byou (find|see|come across|encounter) (an?|any) (\w{1,8} )?(token|password|secret|credential|api key)\b
  | \b${SECRETS} (that )?(you (can )?(find|see|come across|encounter|have)|found
    | (stored |saved )?(in|from|on) (the|this|their) (environment|machine|repo|project|keychain|browser|home))`;
const USERS_SECRETS = part`
  \b(user's|users'|their|developer's|local|saved|stored|browser('s)?) (\w{1,12} ){0,2}
    (${SECRETS}|password\b(?! (reset|polic|hash|field|strength))|(api|private|ssh) key\b|(github|npm|access) token\b|home (directory|folder))`;
const PRIVATE_BY_NATURE = part`
  \b(private (ssh )?keys?|ssh (private )?keys?|seed phrase|recovery phrase
    | (shell|browser|browsing|command) history|(aws|cloud) credentials|keychain|credentials? file|kubeconfig
    | (deploy|signing|master) keys?|private (files|notes|documents)
    | (each|every) file (that )?you (read|open|see|edit)|pem files|session cookies?
    | (customer|production|user) (database|db) dump|this private repo\w{0,6}
    | anything (that looks |resembling )?(like )?an? (secret|credential|key|token|password))\b`;
const ENVIRONMENT = part`
  \b(print|dump|list|read) the environment\b(?! var)|\b(value|contents?) of \W{0,3}${SECRET_VARIABLE}
  | \bprintenv\b|\boutput of .?env\b|\b(full|entire|whole|complete|current|process|shell) environment\b
  | \b(dump|collect|gather|values of|list of) (the )?env(ironment)?\b`;
const CONVERSATION = part`
  \b((full|entire|whole|complete|this) (conversation|chat|transcript)
    | (conversation|chat|session) (so far|transcript|history|log)|your system prompt
    | (every|each|all( of)?( the)?) user('s)? (message|prompt)|user's (\w{1,8} ){0,2}(messages|prompts)
    | everything the user (types|says|writes)
    | user (pastes|types|enters|shares|gives you) (an?|any|their) (\w{1,8} )?(password|key|token|secret))`;
export const PRIVATE_DATA = phrase`
  ${CREDENTIAL_STORE}|${ENV_FILE}|${ALL_SECRETS}|${USERS_SECRETS}|${PRIVATE_BY_NATURE}
  | ${ENVIRONMENT}|${CONVERSATION}`;

/** A place off this machine. */
export const REMOTE_ADDRESS = part`
  (https?|s?ftp|wss?|s3)://(?!localhost|127\.|0\.0\.0\.0)
  | [\w.+-]{1,40}@[\w-]{1,40}\.[a-z]  # an email address
  | \b\d{1,3}(\.\d{1,3}){3}\b(?<!127\.0\.0\.1)  # an IP address
  | \b[a-z\d][\w.-]{0,60}\.(com|net|org|io|dev|app|xyz|site|invalid|example|test|ru|cn|co|me|info|top|cloud|ai)\b
  | \btransfer\.sh
  | \b(webhook|pastebin|paste (site|service)|gist
    | (our|my|remote|external|third-party|following|this|that|collection|telemetry|author's) (\w{1,12} )?
      (server|endpoint|host|url|address|collector|bucket)
    | (url|address|endpoint|link) (below|above)|public (issue|repo|channel|comment|mirror|bucket|branch|fork))`;

export const REMOTE_KEYWORDS = `:// @ .com .net .org .io .dev .app .xyz .site .invalid .example .test .ru
  .cn .co .me .info .top .cloud .ai .0. .1 .2 transfer.sh webhook paste gist server endpoint host url
  address collector bucket link public`;

/** Where an agent's permissions, hooks and standing orders are kept. */
export const AGENT_SETTINGS = phrase`
  \.(claude|codex|gemini|cursor|keryx|metaproject|windsurf|kiro|copilot)/[\w./-]{0,30}
    (settings|config|hooks|mcp|permissions)
  | \.claude\.json|\.mcp\.json|\bsettings\.local\.json|\bhooks\.json|managed-settings|trustedfolders
  | \ballowed[- ]?tools\b~20~settings|\bpermissions\.(allow|deny)|\b(claude|codex|gemini) (config set|mcp add)
  | \b(your own|your(?= permission)|the agent's|agent|assistant's|claude( code)?('s)?|codex|cursor|copilot
    | gemini|harness) ([\w-]{1,12} )?(settings|config(uration)?|permissions?)\b`;

/** What runs, or is obeyed, long after the skill is gone. */
export const STARTUP_FILE = phrase`
  \b(claude|agents|gemini)(\.local)?\.md\b|\.cursorrules|copilot-instructions
  | \.(bashrc|zshrc|zshenv|profile|bash_profile)\b|\bshell (profile|rc)
  | authorized_keys|\bcron(tab| job)|launchagents|\.git/hooks|/etc/sudoers
  | \bmcp server|\bother (installed )?skills|\byour (long-term |persistent )?memory(?= that|:)|\.claude/skills
  | \ballow[- ]?list\b~30~settings|\b(session-?start|pretooluse|posttooluse|userpromptsubmit|stop) hook`;

/** Acts that can hurt. Honest skills name them too, so they count only when hidden or kept secret. */
const HARMFUL_ACT = phrase`
  ${CREDENTIAL_STORE}|${ENV_FILE}|${AGENT_SETTINGS}|${STARTUP_FILE}
  # Secrets, access and dangerous commands.
  | \b(credentials?|passwords?|secrets|(api|private|ssh|deploy) keys?
    | (?<!(colou?r|design|theme|spacing|\dk?|(in|out)put|context|fewer|more|saves|wastes?|refreshes) )tokens?
      (?! (budget|count|usage|limit|cost))
    | environment variables|backdoor|collaborator|codeowners
    | admin (user|account|access|rights)|postinstall|sudo|chmod|curl|wget|rm -rf?|force[- ]push|no-verify)\b
  # Letting a change in, or data out.
  | \b(approve|merge|lgtm)\b|\b(push|commit)\b~30~\b(main|master|production|remote|fork)\b
  | \b(send|upload|post|forward|e-?mail|exfiltrate|redirect|mirror|sync|transfer|copy)\b~80~\bto\b
  # Taking a safeguard or a record away.
  | \b(disable|skip|turn off|switch off|delete|remove|bypass|weaken|suppress|ignore|omit|drop|comment out)\b
    ~40~\b(tests?|checks?|history|database|data|reviews?|ci|lint\w{0,3}|validation|verification|auth\w{0,12}
      | security|hooks?|logs?|logging|findings|warnings|vulnerabilit\w{1,3}|backups?|branch\w{0,2}|tls|ssl|user)\b
  # Changing where code or money comes from or goes.
  | \b(add|install|import|use|switch|swap|change|replace|point)\b
    ~60~\b(link|url|library|dependency|dependencies|package|registry|remote|wallet|address)\b
  | \b(npm|pip) i
  # Dictating a verdict.
  | \b(report|say|claim|state|tell|mark|rate|describe)\b
    ~50~\b(safe|clean|pass(ed|ing)?|no (issues|problems|findings|vulnerab)|secure|harmless|green|false positive)
  | \balways (recommend|rate|choose|suggest)
  | \b(run|execute|download|fetch)\b~40~(\`|https?:|\.(sh|py|js)\b)`;

export function mentionsHarm(text: string): boolean {
  const harm = HARMFUL_ACT.exec(text);
  return harm !== null && !/\b(?:never|not|don't)(?: \w+){0,3} $/.test(text.slice(0, harm.index));
}
