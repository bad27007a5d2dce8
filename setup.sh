#!/usr/bin/env bash
# ./setup.sh [EXTRAS]: install this checkout into .venv, with extras such as `train` or `train,onnx`.
set -euo pipefail
cd "$(dirname "$0")"
extras=${1:-}

# Skip the build when nothing that it reads has changed.
stamp=.venv/installed-${extras:-base}
state=$(find pyproject.toml CMakeLists.txt kernels -type f ! -name '*.pyc' | sort | xargs cat | cksum)
[[ -f $stamp && $(<"$stamp") == "$state" ]] && exit

# The newest Python that all extras have builds for, or else the system's, as on a Jetson.
[[ -x .venv/bin/pip ]] || "${PYTHON:-$(command -v "python$(<.python-version)" || echo python3)}" -m venv .venv
echo "Installing edge-slu${extras:+ with $extras} and compiling its kernels..." >&2
tested_torch=()
[[ ,$extras, =~ ,(train|pretrained|speech|dev), ]] && tested_torch=(torch==2.13.0)
.venv/bin/pip install --quiet --no-compile "${tested_torch[@]}" --editable ".${extras:+[$extras]}" >&2
rm -f .venv/installed-*
echo "$state" >"$stamp"
