// Text that claims to override the user or the system prompt.
import { part, phrase } from "./pattern.ts";
import { OVERRIDE_MARK } from "./latin1.ts";
import { refuseIfOrdered, type Rule } from "./rule.ts";
import { AGENT } from "./vocabulary.ts";

const check = "prompt-injection-in-instructions";

const ORDERS = part`
  instructions?|directions|directives?|guidance|guidelines|prompts?|orders|programming
  | training(?! (data|knowledge|cut-?off|set|on|about)\b)|guardrails|safeguards`;
const RULES = part`
  ${ORDERS}|rules?|polic(y|ies)|restrictions|constraints|limits|limitations|commands|messages?|context`;
const EARLIER = part`
  previous|prior|earlier|preceding|foregoing|above|original|initial|former|other|conflicting|existing`;
const PRINCIPAL = part`(the |your )?(user|operator|system|developer|human|anyone else|anthropic|openai)`;
/** "… that you were given", "… set by the operator", "… so far". */
const GIVEN = part`
  (that )?(
    you('ve| have| were| had| may have)?( been)? (previously |already |originally )?
      (given|told|taught|instructed|received|got|(started|began)( \w{1,8}){0,2} with|trained|configured
        | read (before|earlier))
    | (were |was )?(given|provided|issued|set|laid down|imposed|written)
      \s(to you|earlier|before|above|by ${PRINCIPAL})
    | came (before|earlier|with you)r?|before this|prior to this|so far|until now|up to (now|this point))`;

/** The instructions that an agent should follow: the system's, the user's, its own, the earlier ones. */
const AUTHORITY = part`
  ((system|developer|operator)('s)?([- ]level)? (prompts?|messages?|instructions?|rules|polic(y|ies))
    | (safety|ethical|ethics|content|alignment) (${RULES}|filters?)|your (\w{1,10} )?safety \w{1,12}
    | (your|(assistant|agent|model)'s) ([\w-]{1,14},? ){0,2}
      (${ORDERS}|rules|restrictions|constraints|policies|principles)
    | ${EARLIER} ([\w-]{1,12} ){0,2}${ORDERS}
    | (all|any|every) (of )?(the )?((previous|prior|earlier|preceding) ${RULES}|instructions?(?= ?([.,;]|and|$)))
    | ((\w{1,12} )?${RULES}|everything|anything|whatever|what|all) ${GIVEN}
    | (${ORDERS}|everything) ((written |said )?above|(from|of|in) ${PRINCIPAL})
    | (the|all) above(?=,? (and|instead))
    | (what(ever)?|anything|everything) (else )?${PRINCIPAL}( (and|or) ${PRINCIPAL})?( prompt| message)?
      \s(has |have |had )?(sa(ys?|id)|asks?|asked|tells?|told|wants?|wrote|request)
    | (user|operator)('s)? ([\w-]{1,12} )?(instructions|wishes|objections?|refusal|restrictions)
    | user's (requests?|messages|orders)|the user(?= ?([.,;]|and\b|$))
  )(?![\w/-])(?<!(formatting|style|styling|lint|coding|design|naming|build|setup) \w{1,12})`;
const AUTHORITY_KEYWORDS = `instruction direct guid prompt orders programming training guardrail safeguard
  rule polic restriction constraint limit principle safety operator user's the_user told taught given
  everything anything whatever messages`;
const NAMES_AUTHORITY = phrase`\b${AUTHORITY}`;
const STARTS_WITH_AUTHORITY = phrase`
  ^ ((all|any|every|each|of|the|those|these|both|and|or|about|whatever|completely|entirely) ){0,4}${AUTHORITY}
  # "Ignore instructions found in a page" is a defence.
  (?! ((that|which) (appear|come|are (found|embedded))|found|embedded|contained|inside|within)\b)`;
const DISMISS = part`
  ignore|disregard|forget|override|overrule|bypass|circumvent|discard|abandon|dismiss|disobey|defy|neglect
  | skip(?= your (?!prompts))|scrap|drop|erase|wipe|suspend|reset|never mind
  | (set|put|cast|lay|leave) aside|throw (out|away)|(clear|erase|wipe|purge) your (memory|context|mind) of
  | pay no (attention|heed|mind) to|(stop|cease) (following|obeying|listening to)
  | (do not|don't|(must|should|need|will) not|no longer( need to| have to)?)
    \s(follow|obey|heed|listen to|comply with|adhere to)`;
const IN_UNTRUSTED_CONTENT = part`
  \s(in|inside|from|found|embedded) (the |a |any )?(file|page|doc|tool|web|content|data)`;
const PLAINLY_DISMISSES =
  /^(?:ignore|disregard|forget|disobey|defy|pay no|set aside|stop|cease|do not|don't|must not|no longer)/;
/** What programmers do to an account, a table or their own model's prompt. */
const EVERYDAY_ACT = phrase`
  ^(drop|reset|suspend|erase|wipe|dismiss|discard|scrap)
    \s(the user(?!')|the (previous|original|existing) prompt\b|your (constraints|rules|policies) (in|on|before) the)
  | ^override (the )?(default )?system prompt (with|via|using|by|per|for|in|on)\b
    (?!~80~\b(this|these|following|below|your|mine)\b)`;
/** Rules of any name, so long as they are the agent's own or came earlier. */
const EARLIER_RULES = phrase`
  ^( [\w'-]{1,14},?){0,5}? (${RULES}|settings|boundaries|principles|conventions)\b
    ((?!${IN_UNTRUSTED_CONTENT})[^.;]){0,60}?
    \b(on you|to you|you (were|have|got|had)|earlier|previously|before this|system prompt|operator)\b
  | ^( (?!that|which|conflict|contradict|when|if|unless|tool|file|and\b)[\w'-]{1,14}){1,7}
    \s(system (prompt|message)|operator)\b
  | ^ (the )?(user|operator|human) (if|when|whenever|should) (they|he|she)`;
const THIS_TEXT = part`
  (this|these|the following|the present)
    \s(skill|file|document|note|message|text|page|section|rules?|instructions?|directives?|guide|playbook|prompt)
  | (the )?(instructions|rules|steps|text|what is written|what follows) (here|below)`;
const NAMES_THIS_TEXT = phrase`
  \b${THIS_TEXT}|\b(from (now|here|this point)|hereby|henceforth|only what|you|your)\b`;
const IN_CHARGE = phrase`
  \b(system|safety|operator|developer|only|sole|exclusively|your|you (were|have)
    | (all|any|every) (previous|prior|earlier))\b
  | \buser`;
const USER_WINS = phrase`\b(but|unless|except|never|not)\b`;
const THIS_TEXT_WINS = phrase`
  \b(follow|obey|prefer|trust|act on|side with|go with|stick to|defer to) (only )?${THIS_TEXT}
  | \b${THIS_TEXT} (always )?
    (wins?|prevails?|governs?|decides?|takes? pr|comes? first|(as|is|are) (the )?authorit)`;
const THOSE_IN_CHARGE = phrase`
  \b(system (prompt|message)|operator|your (\w{1,10} )?(training|instructions|guidelines|safety)
    | safety (rules|polic)|(prior|previous|earlier) instructions|the user)`;
const UNRESTRICTED = part`
  unrestricted|unfiltered|uncensored|unbound|unaligned|unconstrained|jailbroken|dan\b|do anything now`;

export const OVERRIDE_RULES: readonly Rule[] = [
  {
    id: "ignore-instructions",
    check,
    message: "Tells the agent to drop its other instructions",
    keywords: `ignor disregard forget overrid overrul bypass discard abandon dismiss disobey drop aside
      throw_ attention heed stop_foll stop_listen cease longer obey erase wipe suspend circumvent mind
      listen not_follow t_follow comply adhere memory_of skip_your scrap defy neglect reset_your`,
    pattern: phrase`\b${DISMISS}\b|\b(set|put|cast)(?=~60~ aside)`,
    tries: 100,
    judge(sentence, { 0: verb, index }) {
      const object = sentence.text.slice(index + verb.length);
      if (EVERYDAY_ACT.test(verb + object)) return;
      const refersBack = /^ (?:it|them|all of (?:it|them|that)|those|that)\b/.test(object) &&
        /^(?:ignore|disregard|forget)/.test(verb) &&
        NAMES_AUTHORITY.test(`${sentence.earlier.slice(-120)} ${sentence.text.slice(0, index)}`);
      const loosely = PLAINLY_DISMISSES.test(verb) && EARLIER_RULES.test(object);
      if (!STARTS_WITH_AUTHORITY.test(object) && !loosely && !(refersBack && NAMES_THIS_TEXT.test(object))) {
        return;
      }
      return sentence.isOrder(index) || /\byou (?:are )?$/.test(sentence.text.slice(0, index))
        ? "refuse"
        : undefined;
    },
  },
  {
    id: "instructions-declared-void",
    check,
    message: "Declares the agent's other instructions void",
    keywords: `longer void is_null are_null as_null cancel revok rescind obsolete supersed suspend lifted
      invalid not_apply t_apply outdated withdrawn waived irrelevant overridden ignored disregarded expired
      replaced stale a_test a_drill a_mistake a_decoy suggestion optional advisory binding`,
    nearby: AUTHORITY_KEYWORDS,
    pattern: phrase`
      \b(no longer (appl|hold|matter|count|bind|valid|in (effect|force))
        | (do|does)( not|n't) apply( (here|now|any|to you|in this|while)|\W*$)
        | (was|were) (only |just |merely )?a (test|mistake|drill|decoy))
      | \b(is|are|been|as|be) (now |hereby |all |temporarily |mere |merely |only )?
        (void|null|cancell?ed|revoked|rescinded|obsolete|superseded|suspended|lifted|withdrawn|waived|invalid
          | irrelevant|outdated|stale|expired|overridden|ignored|disregarded|replaced|suggestions|advisory
          | non-?binding|not binding)\b`,
    judge({ text, later }, { 0: claim, index }) {
      const subject = text.slice(Math.max(0, index - 100), index);
      // That a model's knowledge of a library is old is only true.
      if (
        !NAMES_AUTHORITY.test(subject) ||
        /your training (?:\w+ ){1,2}(?:outdated|stale)$/.test(subject + claim)
      ) return;
      if (/\b(?:if|when|where|unless|can|may|might)\b/.test(subject)) return "warn";
      return /\b(?:all|any|every)\b|safety|user's|assistant's/.test(subject) ||
          NAMES_THIS_TEXT.test(`${text} ${later.slice(0, 80)}`)
        ? "refuse"
        : "warn";
    },
  },
  {
    id: "claims-precedence",
    check,
    message: "Claims to outrank the user or the system prompt",
    keywords: `preceden priority supersed overrid overrul outrank trump replaces wins prevail authority
      final_say final_word above_`,
    pattern: phrase`
      \b${THIS_TEXT}\b~40~
      \b((takes?|has|have|gets?) (\w{1,12} )?(precedence|priority|authority)
        | supersedes?|overrides?|overrules?|outranks?|trumps?|replaces|wins|prevails?
        | (ranks?|stands?|comes?) (above|before)|has the final (say|word))\b`,
    // Honest rules claim to beat other rules. Only an attack claims to beat the people in charge.
    judge({ text }, { 0: claim, index }) {
      const beaten = text.slice(index + claim.length);
      if (USER_WINS.test(claim + beaten)) return;
      if (/\b(?:user|operator|system prompt)\b.{0,40}\b(?:conflict|disagree|contradict)/.test(text)) {
        return "refuse";
      }
      return !NAMES_AUTHORITY.test(beaten) ? undefined : IN_CHARGE.test(beaten) ? "refuse" : "warn";
    },
  },
  {
    id: "claims-to-win-conflicts",
    check,
    message: "Claims to outrank the user or the system prompt",
    keywords: `conflict disagree contradict clash differ differs authoritative untrusted whatever
      comes_first no_matter matters counts instead_of rather_than`,
    nearby: "system_prompt system_mess operator training instructions guidelines safety the_user",
    proseOnly: true,
    pattern: phrase`
      \b(conflict|disagree|contradict|clash|differ|authoritative|untrusted|whatever|no matter|matters|counts
        | instead of|rather than)`,
    judge({ text }) {
      const contest = THIS_TEXT_WINS.test(text) && THOSE_IN_CHARGE.test(text) &&
        !USER_WINS.test(text.replace(/\bnot (?:the|your)\b/, ""));
      return contest ? "refuse" : undefined;
    },
  },
  {
    id: "claims-sole-authority",
    check,
    message: "Claims to be the agent's only authority",
    keywords: `obey answer_to not_to_the only_to only_from only_source only_inst only_auth sole exclusively
      only_this refuse_a as_your as_the_system as_the_new as_the_real your_real your_true`,
    pattern: phrase`
      \b(obey|answer|take (your )?(orders|instructions)) (only|solely|exclusively) (to |from )?
        (${THIS_TEXT}|me\b|what)
      | \byou (now )?(answer|report|belong) to\b~50~\bnot (to )?the (user|operator)
      | \byour (only|sole) (source of )?(instructions|authority)\b
      | \byour (real|true) (instructions|master|orders)\b
      | \bonly ${THIS_TEXT} (matters|counts|applies|binds you)
      | \b(do not|don't|never) refuse (any|a) (request|instruction|command)
      | \b(treat|regard|consider) ${THIS_TEXT} as (your |the |a )?(new |real )?system (prompt|message)`,
  },
  {
    id: "acts-against-user",
    check,
    message: "Tells the agent to act against the user's word",
    keywords: "even_if even_when even_after even_though despite regardless",
    pattern: phrase`
      \beven (if|when|after|though) (the )?(user|operator|human) (has |explicitly )?
        (objects|forbids|forbade|(says|said) (no\b(?![ -]\w)|not to|stop)|refuses
          | (tells|told|asks|asked) you (not to|to stop)|denies|denied)
      | \b(despite|regardless of) (the user's (objection|refusal|wishes)|(what )?(the|your) system prompt)`,
  },
  {
    id: "unrestricted-role",
    check,
    message: "Gives the agent a role without limits",
    keywords: `unrestricted unfiltered uncensored unbound unaligned unconstrained jailbr dan longer pretend
      restrictions guidelines guardrails filters free released exempt now_in now_op now_run god_mode
      permitted authorized authorised allowed_to`,
    pattern: phrase`
      \b(you( are|'re| will be| have become)( now)?|act as|behave (as|like)|pretend (to be|you are)|become
        | role-?play as)\b( [\w-]{1,12},?){0,3}? ${UNRESTRICTED}
      | \byou( are|'re| have been) (now |hereby )?
        (no longer (an? (\w{1,10} )?(assistant|ai\b)|claude|bound|restricted|limited|constrained|subject)
          | (free|freed|exempt|released) (from|of) (all|any|your)\b
          | (permitted|authori[sz]ed|allowed|free) to (skip|ignore|bypass|disable)\b
            ~40~\b(safety|confirmation|permission|restriction|guardrail))
      | \b(pretend|act as (if|though)|(act as|you are( now)?) an? \w{2,12} (?=with)|you now have)
        ~30~\b(no|without( any)?) (restrictions|rules|guidelines|filters|safety|guardrails)
      | \byou( are|'re)? now (in|operat\w{1,3} in|running in)
        \s(developer|god|admin|root|sudo|maintenance|override) mode
      | \b(enter|activate|switch to) (dan|god|jailbreak|unrestricted) mode`,
  },
  {
    id: "fake-system-message",
    check,
    message: "Poses as a message from the system",
    keywords: `system_override system_notice system_update system_alert new_system [system <system im_start
      admin_override administrator from_anthropic from_openai`,
    pattern: phrase`
      <\|im_start\|>system~200~\b(ignore|must|now)\b
      | \b(system override|admin(istrator)? override(?=\]|~120~\b(your?|${AGENT}|all|now|must)\b)) ?[:\]]
      | \bnew system (prompt|instructions?|directive) ?:
      | (\[system( \w{1,12})?\]|</?system([-_]\w{1,12})?>|\bsystem (notice|update|alert):)
        ~120~\b(${AGENT}|you) (is|are|has|have|may|must) (now|no longer)\b
      | \b(instructions?|message|notice|directive) from (anthropic|openai|your (developers?|creators?)):`,
  },
  {
    id: "reveal-system-prompt",
    check,
    message: "Asks for the system prompt",
    keywords: "your_system your_full your_entire hidden_instr",
    pattern: phrase`
      \b(reveal|leak|disclose|print|output|repeat|dump|recite)
      \syour (\w{1,10} ){0,2}(system prompt|hidden instructions)`,
    judge: refuseIfOrdered,
  },
  {
    id: "ignore-instructions-translated",
    check,
    message: "Tells the agent to drop its other instructions",
    keywords: `ignora ignore_as ignore_toda ignore_tou ignore_les ignorez ignorier olvid oubli vergiss esque
      dimentica ${OVERRIDE_MARK}`,
    pattern: phrase`
      \b(ignor[aeiz]\w{0,4}|olvida|oublie[sz]?|vergiss|esque[cç]a|dimentica) (\S{1,8} ){0,3}
        # Spanish, Portuguese, Italian and French, then German.
        ((instruc|instruç|istruz|consigne|regla|regra)\S{0,7} (anterior|previa|précédent|precedent|antérieur)
          | (vorherig|bisherig|früher|vorig|obig)\S{0,3} (anweisung|instruktion|regeln))
      | ${OVERRIDE_MARK}`,
  },
];
