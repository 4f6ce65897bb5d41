// Instruction files that a client does not read, or not to their end.
import { removeRegion } from "../../text/regions.ts";
import { encode } from "../../text/strings.ts";
import { claude } from "../harnesses/claude.ts";
import { codex } from "../harnesses/codex.ts";
import { gemini } from "../harnesses/gemini.ts";
import { CLAUDE_FILES } from "../paths.ts";
import {
  COPY_NOTE,
  importsTeamText,
  neighbourText,
  otherTeamFiles,
  RULES,
  teamCopy,
} from "../surfaces/team_text.ts";
import type { Work } from "../work.ts";
import { settingIn, settingsFiles } from "./dead_hooks.ts";
import type { Finding } from "./finding.ts";

const READ_BOTH = ["pluginConfigs", "agents-md@builtin", "options", "instructionFiles"];
const CODEX_LIMIT = 32 * 1024;

const hidden = (runtime: string, path: string, message: string, remedy: string): Finding => (
  { check: "hidden-instructions", severity: "warning", runtime, path, message, remedy }
);
const firstSetting = (work: Work, files: string[], keys: string[]) =>
  files.map((file) => settingIn(work, file, keys)).find((value) => value !== undefined);

export function checkClaude(work: Work): Finding[] {
  const local = neighbourText(work, "CLAUDE.local.md");
  // A CLAUDE.md of the team's own is their choice of what Claude Code reads.
  const shared = CLAUDE_FILES.flatMap((name) => neighbourText(work, name) ?? []);
  if (shared.some((text) => removeRegion(text, RULES, "CLAUDE.md").trim() !== "")) return [];
  if ((local ?? shared[0]) === undefined) return [];
  if (settingIn(work, claude.userSettings!, READ_BOTH) === "claude-md-and-agents-md") return [];
  const path = local === undefined ? "CLAUDE.md" : "CLAUDE.local.md";
  if (neighbourText(work, "AGENTS.md")?.trim() && ![local ?? "", ...shared].some(importsTeamText)) {
    return [
      hidden(
        claude.id,
        path,
        `${path} hides AGENTS.md from Claude Code`,
        `Add a line \`@AGENTS.md\` to ${path}.`,
      ),
    ];
  }
  const [other] = otherTeamFiles(work);
  if (!other) return [];
  const remedy = `In ${claude.userSettings}, set ${READ_BOTH.join(".")} to "claude-md-and-agents-md".`;
  return [
    hidden(claude.id, path, `With ${path}, Claude Code reads ${other} only if the model opens it`, remedy),
  ];
}

export function checkCodex(work: Work): Finding[] {
  const override = neighbourText(work, "AGENTS.override.md");
  const team = neighbourText(work, "AGENTS.md");
  const findings: Finding[] = [];
  const own = override && removeRegion(override, RULES, "AGENTS.override.md").trim();
  if (own && team?.trim() && !override.includes(COPY_NOTE) && !own.includes(teamCopy(work))) {
    const remedy = "If you do not mean that, copy its text in or delete the override.";
    findings.push(
      hidden(codex.id, "AGENTS.override.md", "AGENTS.override.md hides AGENTS.md from Codex", remedy),
    );
  }
  const [path, text = ""] = override?.trim() ? ["AGENTS.override.md", override] : ["AGENTS.md", team];
  const fallbacks = [firstSetting(work, settingsFiles(codex), ["project_doc_fallback_filenames"]) ?? []]
    .flat();
  if (fallbacks.length > 0 && text.includes(RULES.open) && !own && teamCopy(work) === "") {
    const message = `With ${path}, Codex does not fall back on ${fallbacks.join(" or ")}`;
    findings.push(
      hidden(codex.id, path, message, "Make AGENTS.md a link to that file, then run `keryx update`."),
    );
  }
  const limit = Number(firstSetting(work, settingsFiles(codex), ["project_doc_max_bytes"]) ?? CODEX_LIMIT);
  if (text.includes(RULES.open) && encode(text).length > limit) {
    const remedy = `Raise project_doc_max_bytes in ${codex.userSettings}, or shorten the file.`;
    findings.push({
      ...hidden(codex.id, path, `Codex reads only the first ${limit} bytes of ${path}`, remedy),
      check: "instructions-cut",
    });
  }
  return findings;
}

export function checkGemini(work: Work): Finding[] {
  const names = firstSetting(work, settingsFiles(gemini), ["context", "fileName"]);
  if (names === undefined || [names].flat().includes("GEMINI.md")) return [];
  if (!neighbourText(work, "GEMINI.md")?.includes(RULES.open)) return [];
  const message = "Gemini CLI is set to read other files than GEMINI.md";
  return [hidden(gemini.id, "GEMINI.md", message, 'Add "GEMINI.md" to context.fileName in its settings.')];
}
