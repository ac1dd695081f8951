#!/bin/sh
# Installs Ansible into .controller, on Linux or a Mac. Quick when there is nothing to do.
set -eu
cd "$(dirname "$0")/.."

wanted=$(cksum <requirements/controller.txt)
[ "$wanted" != "$(cat .controller/.installed 2>/dev/null)" ] || exit 0

echo "Installing Ansible into .controller"
scripts/environment.sh .controller requirements/controller.txt
echo "$wanted" >.controller/.installed
