// The sessions behind tests/fixtures/upgrade, which release 1.0.0 imported and extracted.
import { bash, failed, transcript } from "./sessions.js";

const WRAPPED = bash("rtk bun run test", "error: unrecognized subcommand 'bun'", 2);
const FIXED = [
  WRAPPED,
  bash("bun run test", "3 pass\n0 fail"),
  bash(
    "docker compose exec app go test ./it/...",
    "package app/it: build constraints exclude all Go files",
    1,
  ),
  bash("docker compose exec app go test -tags=integration ./it/...", "ok  \tapp/it\t0.1s"),
  bash("npm install zod", "npm error code ERESOLVE\nnpm error ERESOLVE unable to resolve dependency tree", 1),
  bash("npm install zod --legacy-peer-deps"),
];
const UNSEEN = [
  failed("Skill", { skill: "commit" }, "<tool_use_error>Unknown skill: commit</tool_use_error>"),
  bash("git commit -m x"),
  bash("dotnet build", "src/Old.cs(3,9): warning CS0067: The event 'Old.Changed' is never used"),
];

export const UPGRADE_TRANSCRIPTS = [FIXED, FIXED, ...Array(3).fill([WRAPPED, ...UNSEEN])].map((calls, n) =>
  transcript(calls, { id: `old-${n}`, at: Date.UTC(2026, 0, 1 + n) })
);
