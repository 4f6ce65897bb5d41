import assert from "node:assert/strict";
import picomatch from "picomatch";

const META = "project/.metaproject";
const LEARNING = `${META}/data/learning`;
const USER = "home/.keryx";
const SESSION = `${USER}/sessions/*/*`;
const WORKSPACE = `${META}/workspaces/*`;

/** Where the files of each schema in schemas/ lie. */
const PLACES = {
  "access-receipt": `${META}/context-operations/access-receipts.jsonl`,
  "access-receipts-checkpoint": `${META}/context-operations/access-receipts.checkpoint.json`,
  "applied-state": "**/bundles/applied-state.json",
  "external-imports": `${USER}/skills/external-imports.json`,
  "guard-event": `${LEARNING}/guard/events.jsonl`,
  "guard-index": `${USER}/**/guards.json`,
  "health-snapshot": `${META}/data/health/history/*.json`,
  "hook-trust": `${USER}/state/hook-trust/*.json`,
  "hooks": `${META}/hooks.json`,
  "integrations-ledger": "**/integrations/installed.json",
  "journal": "interrupted/**/journal.json",
  "learned-pattern": "**/learning/{candidates,patterns}/*.json",
  "learning-config": `${META}/learning.config.json`,
  "learning-decision": "**/learning/decisions.jsonl",
  "learning-graduation": `${LEARNING}/graduation/*.json`,
  "learning-impact": `${LEARNING}/impact.json`,
  "learning-index": `${USER}/learning/index.json`,
  "learning-model-run": `${LEARNING}/model-extractor.json`,
  "learning-proposal": `${META}/data/gdskills/proposals/*.json`,
  "learning-references": `${LEARNING}/references.json`,
  "lock": `${META}/keryx.lock.json`,
  "metaproject": `${META}/metaproject.json`,
  "observation": `${LEARNING}/observations/*.jsonl`,
  "observation-drop": `${LEARNING}/capture/dropped.jsonl`,
  "observation-mark": `${LEARNING}/capture/extracted.json`,
  "portable-bundle": "bundles/*/bundle.json",
  "probe-builtin-window": "probe/engine/builtin/*.json",
  "probe-ledger-line": "probe/ledger.jsonl",
  "probe-outbox-report": "probe/outbox/*.json",
  "probe-press": "probe/actions/*.json",
  "probe-proposal": "probe/remediation/*.json",
  "probe-replay-script": "replay/*.json",
  "probe-run": "probe/results/*.json",
  "probe-skipped-alerts": "probe/skipped.json",
  "probe-runbook-origin": "probe/.claude/skills/*/origin.json",
  "project-record": `${USER}/state/projects/*/project.json`,
  "project-trust-entry": `${USER}/state/projects/*/*/entries.jsonl`,
  "prompt-choice": `${USER}/state/prompts/*.json`,
  "prompt-traces": `${LEARNING}/capture/prompt-traces.json`,
  "review-comments": `${META}/reviews/pr-comments/*.json`,
  "review-learning-config": `${META}/review-learning.config.json`,
  "scout-log": `${META}/**/governance/scout.json`,
  "security-audit-baseline": `${META}/**/security-audit-baseline.json`,
  "session-context": `${SESSION}/context.json`,
  "session-evidence": `${SESSION}/evidence.json`,
  "session-message": `${SESSION}/archive.jsonl`,
  "session-slate": `${SESSION}/slate.json`,
  "session-summary": `${SESSION}/summary.json`,
  "session-terminal-state": `${SESSION}/terminal-state.json`,
  "session-unbound-candidate": `${SESSION}/slate-archive/last-unbound-candidate.json`,
  "session-wrap-up-outcome": `${SESSION}/slate-archive/last-wrap-up-outcome.json`,
  "shared-copies": `${META}/shared-copies.json`,
  "shared-lesson": `${META}/lessons/*.json`,
  "transcript-mark": `${LEARNING}/capture/transcripts.json`,
  "workspace": `${WORKSPACE}/workspace.json`,
  "workspace-activity": `${WORKSPACE}/activity.jsonl`,
  "workspace-confirm-receipt": `${WORKSPACE}/proposals/*.confirm-receipt.json`,
  "workspace-confirm-token": `${WORKSPACE}/proposals/*.confirm-token.json`,
  "workspace-policy-candidate": "project/policy/candidate.json",
  "workspace-policy-config": `${META}/context-operations/policy-experiment/config.json`,
  "workspace-proposal": `${WORKSPACE}/proposals/+([^.]).json`,
};

/** By schema, the paths that hold its records. */
export function recordsAmong(paths) {
  return Object.fromEntries(
    Object.entries(PLACES).map(([schema, glob]) => {
      const matches = picomatch(glob, { dot: true });
      const found = paths.filter((path) => matches(path));
      assert.ok(found.length > 0, `No step wrote a ${schema} to ${glob}`);
      return [schema, found];
    }),
  );
}
