#!/bin/sh
# usage: environment.sh FOLDER LOCK   Makes a virtual environment with exactly what the lock lists.
# Any Python 3.8 or later can fetch uv. uv then finds one that is new enough, or downloads it.
set -eu
cd "$(dirname "$0")/.."
folder=$1 lock=$2 uv_version=0.14.0

if ! .tools/bin/uv --version 2>/dev/null | grep -qF "uv $uv_version"; then
  python3 -c 'import ensurepip' 2>/dev/null || scripts/apt-install.sh ca-certificates python3 python3-venv
  python3 -m venv --clear .tools
  .tools/bin/pip install --quiet --disable-pip-version-check "uv==$uv_version"
fi
is_recent='import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))'
if ! "$folder/bin/python" -c "$is_recent" 2>/dev/null; then
  python='>=3.11,<3.15'
  if .tools/bin/python -c "$is_recent"; then python=.tools/bin/python; fi
  .tools/bin/uv venv --quiet --clear --no-project --python "$python" "$folder"
fi
.tools/bin/uv pip sync --quiet --python "$folder" --compile-bytecode --require-hashes "$lock"
