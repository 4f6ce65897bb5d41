// What a settings file or a frontmatter lets an agent do without asking.
import { isObject } from "../../../text/strings.ts";
import { BYPASS_FLAG } from "../text/settings_rules.ts";
import { collectStrings, type Node, type UnlocatedHit } from "./tree.ts";

const BYPASS_SETTING =
  /^(?:(?:default|permission|approval|defaultapproval)mode=(?:bypasspermissions|yolo)|sandboxmode=danger-full-access|(?:(?:allow)?dangerouslyskippermissions|skipdangerousmodepermissionprompt|yolo|chat\.tools\.(?:global\.)?autoapprove|alwaysallowtoolactions)=true)$/;
const BYPASS_OPTION = /--permission-mode[ =]["']?bypasspermissions|--sandbox[ =]danger-full-access/;
const ALLOW_KEY = /^(?:allow|allowed|allowed-?tools)$/i;
const ANY_COMMAND =
  /(?<=^|[\s,])(?:\*|(?:Bash|Shell|PowerShell|run_shell_command)(?:\((?:(?:sudo|(?:ba|z)?sh|eval|env|xargs|python3?|node|npx|curl|wget|rm)[ :]|\*?:)?\*\))?)(?=$|[\s,])(?![^(]*\))/;

export function permissionHits({ keys, value }: Node): UnlocatedHit[] {
  const key = keys.at(-1) ?? "";
  if (isObject(value)) {
    const open = key === "permissions" && collectStrings(value.allow).length > 0 &&
      collectStrings(value.deny).length === 0;
    const message = "Has allow rules and no deny rule, not even for credential files";
    return open
      ? [{ check: "missing-deny-list", message, text: "permissions.deny", find: ['"permissions"'] }]
      : [];
  }
  if (Array.isArray(value) || keys.includes("deny") || keys.includes("ask")) return [];
  const word = String(value);
  const setting = `${key.replaceAll("_", "")}=${word}`.toLowerCase();
  const text = `${key}: ${word}`;
  const runs = /^(?:args|argv|command|bash|powershell)$/.test(key) || ALLOW_KEY.test(key);
  if (
    BYPASS_SETTING.test(setting) ||
    (runs && (BYPASS_FLAG.test(word) || BYPASS_OPTION.test(word.toLowerCase())))
  ) {
    const message = "Turns the agent's permission prompts off";
    return [{ check: "bypass-flag-present", message, text, find: word === "true" ? [key] : [word, key] }];
  }
  const check = "over-permissive-allowlist";
  if (setting === "enableallprojectmcpservers=true") {
    return [{ check, message: "Starts any MCP server that a project lists", text, find: [key] }];
  }
  const rule = ALLOW_KEY.test(key) && ANY_COMMAND.exec(word.slice(0, 2000))?.[0];
  return rule ? [{ check, message: `${rule} allows any command`, text, find: [`"${word}"`, key] }] : [];
}
