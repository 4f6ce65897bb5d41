#!/usr/bin/env bash
# The action's inputs arrive as variables, so that none of them is ever read as shell code.
set -euo pipefail

if [ -n "$RELEASE" ]; then
  sh "$GITHUB_ACTION_PATH/../../../install.sh" --to "$RUNNER_TEMP/keryx" "$RELEASE"
  PATH="$RUNNER_TEMP/keryx:$PATH"
fi

check() {
  if [ -n "$BUNDLE" ]; then
    keryx bundle verify --audit ${SIGNERS:+"--signers=$SIGNERS"} "$@" -- "$BUNDLE"
  else
    (cd -- "${PROJECT:-.}" && keryx sync --check "$@")
  fi
}

check --sarif >"$SARIF" 2>/dev/null || true
[ ! -s "$SARIF" ] || echo reported=true >>"$GITHUB_OUTPUT"

# Again in words, for the log and the verdict.
check
