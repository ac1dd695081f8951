#!/bin/sh
# usage: install.sh FOLDER   It counts only once it has its .complete file.
set -eu
folder=$1
umask 022
export PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 TMPDIR=/var/tmp

python3 -m venv --clear "$folder"
"$folder/bin/pip" install --quiet --only-binary :all: --no-deps --require-hashes -r "$folder.txt"
sync -f "$folder"
touch "$folder/.complete"
