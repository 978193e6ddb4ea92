"""The side-by-side benchmark. Start it with tools/bench/run.sh."""
