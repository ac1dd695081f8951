#!/bin/sh
# Brings a fresh Debian 12 or 13 machine to a working .venv/bin/brain. Quick when there is nothing to do.
set -eu
cd "$(dirname "$0")/.."

scripts/apt-install.sh ca-certificates curl fonts-dejavu-core git poppler-utils python3 python3-venv tmux \
  tesseract-ocr tesseract-ocr-rus tesseract-ocr-tur tesseract-ocr-uzb tesseract-ocr-uzb-cyrl
scripts/environment.sh "Python packages and Claude Code" .venv requirements/dev.txt pyproject.toml
