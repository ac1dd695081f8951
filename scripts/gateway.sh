#!/bin/sh
# Installs LiteLLM into .gateway. It is large and has pins of its own, so it stays out of .venv.
set -eu
cd "$(dirname "$0")/.."

wanted=$(cksum <requirements/gateway.txt)
[ "$wanted" != "$(cat .gateway/.installed 2>/dev/null)" ] || exit 0

echo "Installing LiteLLM into .gateway"
scripts/environment.sh .gateway requirements/gateway.txt
echo "$wanted" >.gateway/.installed
