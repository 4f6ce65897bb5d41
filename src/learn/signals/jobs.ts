// What a command is for, as far as its words tell.
import { printsContent, testProgram } from "../capture/shell/programs.ts";
import type { Command } from "./command.ts";

export type Job = "test" | "lint" | "typecheck" | "format" | "check" | "build" | "generate";

const word = (names: string) => new RegExp(`(?:^|[ :_./-])(?:${names})(?:$|[ :_.-])`, "i");

const CHECKS = word("check");
const FIXES = word("fix");

/** The first that fits. Tasks and scripts are named by these words in every toolchain. */
const JOBS: readonly (readonly [Job, RegExp])[] = [
  ["test", word("tests?|spec|e2e")],
  ["format", word("fmt|format|prettier|black|gofmt|gofumpt|rustfmt|swiftformat|spotless\\w*")],
  ["typecheck", word("type-?check|check-?types|types|tsc|vue-tsc|svelte-check|mypy|pyright|cargo check")],
  ["lint", word("\\w*lint|clippy|vet|analy[sz]e|ruff|biome|flake8|rubocop|shellcheck|credo|phpstan|detekt")],
  ["check", word("check|verify|validate|pre-?commit")],
  ["generate", word("generate|codegen|gen")],
  ["build", word("build|compile|assemble\\w*|xcodebuild|mvnw? package")],
];

/** Programs whose subcommands use those words for something else. */
const OTHER_WORK =
  /^(?:git|gh|glab|docker|kubectl|brew|cd|rm|mv|cp|mkdir|touch|chmod|open|p?kill|test|source|export)$/;

const knownJobs = new WeakMap<Command, Job | undefined>();

/** Remembered, since every call that follows a failure is asked for its job. */
export function commandJob(command: Command): Job | undefined {
  if (!knownJobs.has(command)) knownJobs.set(command, readJob(command));
  return knownJobs.get(command);
}

/** Whether it only prints its help, its version or a list. */
export function asksForHelp(words: readonly string[]): boolean {
  return words.some((word) => /^--?(?:help|version|list)$/.test(word));
}

function readJob({ inner, head, program }: Command): Job | undefined {
  if (OTHER_WORK.test(program) || printsContent(inner) || asksForHelp(inner)) return undefined;
  if (/\b(?:install|add|remove|clean|init|new)\b/.test(head)) return undefined;
  if (testProgram(inner)) return "test";
  // Where options come first, as for xcodebuild or Maven, the last bare word may say it.
  const last = head === program && /^[a-z]+$/.test(inner.at(-1) ?? "") ? inner.at(-1) : "";
  return JOBS.find(([, pattern]) => pattern.test(`${head} ${last}`))?.[0] ??
    (inner[1] === "--build" ? "build" : undefined);
}

/** Whether it rewrites files to satisfy a formatter or a linter. */
export function isFixer(command: Command): boolean {
  const { head, inner } = command;
  const job = commandJob(command);
  if (job && inner.some((it) => /^--(?:fix|write|apply|autocorrect)/.test(it))) return true;
  const onlyChecks = CHECKS.test(head) || inner.some((it) => /^--(?:check|diff|verify|dry-run)/.test(it));
  return !onlyChecks && (job === "format" || FIXES.test(head));
}

/** `bun run verify` and `bun verify` are one task. `bun test` is bun's own runner, and so another than `bun run test`. */
export function taskName({ head }: Command): string {
  return head === "bun run test" ? head : head.replace(/^(npm|pnpm|yarn|bun) run /, "$1 ");
}
