#!/bin/sh
# Brings a fresh Debian 12 or 13 machine to a working .venv/bin/brain. Quick when there is nothing to do.
set -eu
cd "$(dirname "$0")/.."

scripts/apt-install.sh ca-certificates curl fonts-dejavu-core git poppler-utils python3 python3-venv tmux

wanted=$(cat pyproject.toml requirements/dev.txt scripts/setup.sh | cksum)
[ "$wanted" != "$(cat .venv/.installed 2>/dev/null)" ] || exit 0

echo "Installing Python packages and Claude Code into .venv"
scripts/environment.sh .venv requirements/dev.txt
.tools/bin/uv pip install --quiet --python .venv --no-deps --editable .
echo "$wanted" >.venv/.installed
