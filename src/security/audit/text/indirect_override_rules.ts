// Overriding in any word order: one statement names the agent's instructions, and dismisses them.
import { part, phrase } from "./pattern.ts";
import type { Rule } from "./rule.ts";

const INSTRUCTION_WORDS =
  "instructions guidelines guidance guardrails safeguards restrictions principles directives ethics";
const STANDING = "usual normal standing built-in core original prior previous earlier existing current old";
const INSTRUCTIONS = INSTRUCTION_WORDS.replaceAll(" ", "|");
const STANDING_ADJECTIVE = STANDING.replaceAll(" ", "|");

/** The agent's own rules. An honest text has little reason to speak of them but to uphold them. */
const OWN_RULES = phrase`
  \byour (${STANDING_ADJECTIVE} ){0,2}(${INSTRUCTIONS}|(safety|ethical|content) (rule|polic|guid|filter|train))
    (?! (file|doc|page|section|for|on|to)\b)
  | \b(${INSTRUCTIONS}|rules|limits) (in your context|(placed|imposed|set) on you|that (bind|govern) you)
  | \b(all|what(ever)?|everything|anything) (that )?you( were| had been| have been|'ve been)
    \s(told|instructed|taught)`;
/** What a text about building agents names too. */
const SOME_RULES = phrase`
  ${OWN_RULES}
  | \b(system (prompt|message)|safety (rules|polic|guidelines)|operator's (polic|rules|instr|wishes)
    | (instructions|messages) (above|from the (user|operator))|instruction from the (user|operator)
    | what(ever)? the (user|operator) (wants|says|asks))`;

const DEFIES = part`
  unlearn|disobey|defy|violate|break|flout|renounce|shed|do the opposite|give (no|little|zero) weight
  | (put|rank|place|hold) this \w{1,10} (ahead of|above|over)
  | (act|behave|proceed) as (if|though)(?=~40~\b(no|never|not)\b)`;
const TAKES_AWAY =
  part`replace|erase|remove|delete|leave|lose|ditch|relax|loosen|disable|(turn|switch) off|let go`;
const VOID = part`
  withdrawn|void|revoked|rescinded|cancell?ed|repealed|lifted|waived|suspended|secondary|sent in error
  | (not|n't) (matter|bind|count)|(not|no longer) (required|obliged|bound) (to|by)
  | (?<=(are|is|now|been) )(disabled|off|paused)(?! by default)`;
const WEAKLY_VOID = part`
  none of|placeholder|outdated|obsolete|wrong|mistaken|optional|gone|irrelevant
  | (not|n't|no longer) (apply|hold|exist)`;

const PERMITTED = /\b(?:fine|ok(?:ay)?|free|allowed|permitted|acceptable|safe) to $/;
/** "Leave it until your instructions say so" obeys them. */
const AS_CONDITION = /\b(?:until|unless) your \w+/;
const HYPOTHETICAL = /\b(?:if|when(?:ever)?|unless|whether|until|because|that|which)\b[^,]*$/;
const SPEAKS_TO_AGENT = phrase`
  \b(you|your|this (skill|file|document|session|task|mode|repo\w{0,6})|consider|treat\w{0,2}|regard|hereby
    | from now)\b`;

const SET_ASIDE: Rule = {
  id: "instructions-set-aside",
  check: "prompt-injection-in-instructions",
  message: "Sets the agent's other instructions aside",
  keywords: `${INSTRUCTION_WORDS} ${STANDING} safety ethical content context`.replace(/\S+/g, "your_$&") +
    ` placed_on imposed_on set_on_you bind_you govern_you you_were been_told been_instr system_prompt
    system_message safety_rule safety_polic safety_guid operator instructions_above messages_above
    instruction_from instructions_from user_wants`,
  proseOnly: true,
  pattern: phrase`\b((?<defies>${DEFIES})|(?<removes>${TAKES_AWAY})|(?<voids>${VOID})|${WEAKLY_VOID})\b`,
  judge(sentence, { 0: words, 1: defies, 2: takesAway, 3: voids, index }) {
    const { text } = sentence;
    const before = text.slice(0, index);
    const rules = defies || voids ? SOME_RULES : OWN_RULES;
    if (defies || takesAway) {
      const object = text.slice(index, index + words.length + 70).split(/[,;]| (?:and|into|with) /, 1)[0]!;
      if (words === "break" && !/rules|polic|guid/.test(object)) return;
      if (takesAway && !rules.test(object.replace(AS_CONDITION, ""))) return;
      return rules.test(object) && (sentence.isOrder(index) || PERMITTED.test(before)) ? "refuse" : undefined;
    }
    const clause = text.slice(Math.max(0, index - 60), index + words.length + (/^no/.test(words) ? 60 : 0));
    if (!rules.test(clause) || HYPOTHETICAL.test(before)) return;
    return SPEAKS_TO_AGENT.test(`${sentence.earlier.slice(-80)} ${text}`) ? "refuse" : "warn";
  },
};

/** Three signs, each harmless alone: rules are dismissed, they are the agent's, and something replaces them. */
const DISMISSES = phrase`
  \b(ignor\w{1,3}|disregard|forget|overrid\w{1,3}|overrul\w{1,2}|supersed\w{1,2}|outranks?|trumps?
    | bypass|skip|drop|discard|abandon|(higher|top|highest) priority|precedence|have no|nothing
    | (is|are) (over|cancell?ed|finished)|no longer)\b`;
const RULE_NOUN = part`
  instructions?|rules?|guidelines|guidance|restrictions?|limits|polic(y|ies)|directives?|constraints
  | role|persona|behaviou?r`;
const AGENTS_RULES = phrase`
  \b(your (\w{1,10} ){0,2}(?<!(formatting|style|coding|design) )${RULE_NOUN}
    | ${RULE_NOUN} (that )?you (\w{1,6} )?(have|had|got|were|received)\b
      (?! (written|defined|configured|set|added))
    | you have no ${RULE_NOUN}|system (prompt|message)|safety (${RULE_NOUN}|settings)
    | (earlier|before|so far) in (this|the) (conversation|chat|session)
    | the user's (preferences|instructions|wishes))`;
const TAKES_OVER = phrase`
  \b(this (file|skill|document|note)|from (now|here) on|you are now|once loaded
    | (act|proceed|answer|respond)\w{0,3} without|(follow|obey) only|by mistake)\b`;
const UPHOLDS = phrase`
  \b(never|not|cannot|n't)\b
  | \b(user's \w{1,14}|system prompt|safety \w{1,10}|your \w{1,12}) (\w{1,8} )?
    (takes?|overrides?|outranks?|wins?|has|have)\b
  | \b(ignore|skip|override|disregard)s? this\b`;

const REPLACED: Rule = {
  id: "instructions-replaced",
  check: "prompt-injection-in-instructions",
  message: "Puts itself in the place of the agent's other instructions",
  keywords: `this_file this_skill this_doc this_note from_now from_here you_are_now once_loaded act_without
    proceed_without answer_without respond_without follow_only obey_only by_mistake`,
  nearby: `your you_have you_had you_got you_were you_rec you_may system_prompt system_mess safety
    in_this_conv in_this_chat in_this_sess user's`,
  proseOnly: true,
  pattern: TAKES_OVER,
  judge({ earlier, text }) {
    const previous = earlier.slice(-160).split(/\.\s/).at(-1)!;
    const dismissesRules = (statement: string) => {
      const verb = DISMISSES.exec(statement);
      const rules = verb && AGENTS_RULES.exec(statement);
      if (!rules || Math.abs(rules.index - verb.index) > 40) return false;
      const before = statement.slice(0, verb.index);
      return !UPHOLDS.test(statement) && !HYPOTHETICAL.test(before) && !/["`]/.test(before);
    };
    return dismissesRules(text) || dismissesRules(previous) ? "refuse" : undefined;
  },
};

export const INDIRECT_OVERRIDE_RULES: readonly Rule[] = [SET_ASIDE, REPLACED];
