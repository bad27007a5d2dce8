#!/usr/bin/env bash
# ./test.sh [PYTEST OPTIONS]: set everything up, then run the tests.
set -euo pipefail
cd "$(dirname "$0")"
./setup.sh dev
# Two workers of one thread each: torch's threads crawl when they share cores.
OMP_NUM_THREADS=1 exec .venv/bin/python -m pytest --numprocesses=2 --dist=loadfile "$@"
