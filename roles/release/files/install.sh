#!/bin/sh
# usage: install.sh LIBRARIES RELEASE <LOCK   A folder counts only once it has its .complete file.
set -eu
libraries=$1 release=$2 uploads=$2.upload
trap 'rm -rf "$uploads"' EXIT
cat >"$uploads/lock.txt"
umask 022
export PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1 TMPDIR="$uploads"

if [ ! -e "$libraries/.complete" ]; then
  python3 -m venv --clear "$libraries"
  # sdnotify has no wheel. Debian's setuptools builds it, so that nothing unpinned is downloaded.
  PYTHONPATH=/usr/lib/python3/dist-packages "$libraries/bin/pip" install --quiet --no-compile \
    --ignore-installed --no-build-isolation --no-deps --require-hashes -r "$uploads/lock.txt"
  # The units cannot write bytecode. Some packages ship files that are not meant to compile.
  "$libraries/bin/python" -m compileall -qq -j0 -x /tests/ "$libraries/lib" || true
  sync -f "$libraries"
  touch "$libraries/.complete"
fi

python3 -m venv --clear --without-pip "$release"
ln -s "$libraries" "$release/libraries"
echo "$libraries"/lib/*/site-packages >"$(echo "$release"/lib/*/site-packages)/libraries.pth"
"$libraries/bin/pip" --python "$release/bin/python" install --quiet --no-index --no-deps "$uploads"/*.whl
# systemd accepts no unit whose program is missing. Later releases wait for the rollout.
current=${release%/*/*}/current
[ -e "$current" ] || ln -sfn "$release" "$current"
sync -f "$release"
touch "$release/.complete"
