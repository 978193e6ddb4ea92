#!/usr/bin/env bash
# Usage: command_jobs.sh COMMAND...
# An installed command runs `fit` and `design` in an empty folder.
set -euo pipefail
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# The rows of tools/examples/minimal.c, whose best three bins keep 0.983870.
printf '%s\n' a,b 1,0 1.2,0.2 -1,1 -1.2,0.8 0,-1 0,-1 >six_rows.csv
"$@" fit six_rows.csv --bins 3 --json >fit.json
"${@: -1}" demo --examples .
"$@" design analysis.toml --on bdt --bins 8 --workspace pyhf.json --json >design.json
python3 - <<'END'
import json

fit, design, workspace = (json.load(open(f"{n}.json")) for n in ("fit", "design", "pyhf"))
assert abs(fit["fit"]["retention"] - 0.983870) < 1e-6, fit
design = design["design"]
equal_width = next(b for b in design["baselines"] if b["name"] == "equal_width")
assert 0 < design["sigma"][0] < equal_width["sigma"][0], design
assert len(workspace["observations"][0]["data"]) == design["n_bins"] > 1
END
