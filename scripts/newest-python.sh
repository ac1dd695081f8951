#!/bin/sh
# Installs what .venv has into .newest, on the newest Python that pyproject.toml allows.
set -eu
cd "$(dirname "$0")/.."
version=3.14
python=$version # uv finds it on this machine, or downloads it.
if ! command -v "python$version" >/dev/null && command -v micromamba >/dev/null; then
  python=$PWD/.cache/python-$version/bin/python
  [ -x "$python" ] || micromamba create --quiet --yes --prefix "${python%/bin/*}" --channel conda-forge "python=$version"
fi
ENVIRONMENT_PYTHON=$python scripts/environment.sh "Python $version" .newest requirements/dev.txt pyproject.toml
