#!/usr/bin/env bash
# Makes build/venv, with the Python packages that the tests and the linters use.
set -euo pipefail
cd "$(dirname "$0")/.."

if ! cmp --silent tools/requirements.txt build/venv/requirements.txt; then
  echo "Installing in build/venv: $(xargs < tools/requirements.txt)" >&2
  python3 -m venv build/venv
  build/venv/bin/pip install --quiet --requirement tools/requirements.txt
  cp tools/requirements.txt build/venv/
fi
