#!/usr/bin/env bash
# ./test.sh [PYTEST OPTIONS]: set everything up, then run the tests.
set -euo pipefail
cd "$(dirname "$0")"
./setup.sh dev
exec .venv/bin/python -m pytest "$@"
