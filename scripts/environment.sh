#!/bin/sh
# usage: environment.sh TITLE FOLDER LOCK [pyproject.toml]
# Makes a virtual environment with exactly what the lock lists, and with the project if that is named.
# Quick when those files are as they were the last time.
# Any Python 3.8 or later can fetch uv. uv then finds one that is new enough, or downloads it.
# ENVIRONMENT_PYTHON names another, by its version or its path.
set -eu
cd "$(dirname "$0")/.."
title=$1 folder=$2 lock=$3 project=${4:-} uv_version=0.14.0

wanted=$(cat "$lock" ${project:+"$project"} | cksum)
[ "$wanted" != "$(cat "$folder/.installed" 2>/dev/null)" ] || exit 0
echo "Installing $title into $folder"

if ! .tools/bin/uv --version 2>/dev/null | grep -qF "uv $uv_version"; then
  python3 -c 'import ensurepip' 2>/dev/null || scripts/apt-install.sh ca-certificates python3 python3-venv
  python3 -m venv --clear .tools
  .tools/bin/pip install --quiet --disable-pip-version-check "uv==$uv_version"
fi
is_recent='import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))'
if ! "$folder/bin/python" -c "$is_recent" 2>/dev/null; then
  python='>=3.11,<3.15'
  if .tools/bin/python -c "$is_recent"; then python=.tools/bin/python; fi
  .tools/bin/uv venv --quiet --clear --no-project --python "${ENVIRONMENT_PYTHON:-$python}" "$folder"
fi
.tools/bin/uv pip sync --quiet --python "$folder" --compile-bytecode --require-hashes "$lock"
[ -z "$project" ] || .tools/bin/uv pip install --quiet --python "$folder" --no-deps --editable .
echo "$wanted" >"$folder/.installed"
