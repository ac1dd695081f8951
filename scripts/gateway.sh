#!/bin/sh
# Installs LiteLLM into .gateway. It is large and has pins of its own, so it stays out of .venv.
set -eu
cd "$(dirname "$0")/.."

wanted=$(cksum <requirements/gateway.txt)
[ "$wanted" != "$(cat .gateway/.installed 2>/dev/null)" ] || exit 0

echo "Installing LiteLLM into .gateway"
.tools/bin/uv venv --quiet --allow-existing --python .tools/bin/python .gateway
.tools/bin/uv pip sync --quiet --python .gateway --compile-bytecode --require-hashes requirements/gateway.txt
echo "$wanted" >.gateway/.installed
