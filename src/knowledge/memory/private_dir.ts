import { join } from "pathe";
import { Refusal } from "../../refusal.ts";
import { PRIVATE, type System } from "../../store/system.ts";
import { MAX_EDITED_FILE_BYTES } from "../../text/limits.ts";
import { splitLines } from "../../text/strings.ts";

/** Keeps personal memory out of git, also where the home folder is a repository. */
export const PRIVATE_GITIGNORE = "# keryx:private-dir Personal files. Do not commit them.\n*\n!.gitignore\n";

/** Whether `dir` has keryx's private `.gitignore`. Refuses any other, which keryx never changes. */
export function hasPrivateGitignore(system: System, dir: string): boolean {
  const path = join(dir, ".gitignore");
  const kind = system.kind(path);
  if (kind === undefined) return false;
  const lines = kind === "file"
    ? splitLines(system.readText(path, MAX_EDITED_FILE_BYTES) ?? "").filter((line) => line.trim())
    : [];
  const patterns = lines.filter((line) => !line.startsWith("#")).map((line) => line.trimEnd());
  if (lines[0]?.startsWith("# keryx:private-dir") && patterns.join("\n") === "*\n!.gitignore") return true;
  throw new Refusal(
    "private-gitignore-conflict",
    `${path} is not the file that keryx manages, so personal memory there might be committed`,
    "Move that file away, then try again. keryx has not changed it.",
    path,
  );
}

export function ensurePrivateGitignore(system: System, dir: string): void {
  if (!hasPrivateGitignore(system, dir)) system.create(join(dir, ".gitignore"), PRIVATE_GITIGNORE, PRIVATE);
}
