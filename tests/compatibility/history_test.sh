#!/usr/bin/env bash
# Editing a list, a baseline or a stored file does not get a break past the gates.
# shellcheck source=tests/compatibility/gates.sh
source "$(dirname "$0")/gates.sh"
needs_abidiff

if ! git -C "$here" ls-files --error-unmatch frozen >/dev/null 2>&1; then
  echo "Skipped: these sources have no git history."
  exit 77
fi
keeps_history "$here"
