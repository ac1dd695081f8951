#!/bin/sh
# usage: restore.sh CREDENTIALS SCRIPT SNAPSHOT   Nothing is stopped until the snapshot is here.
set -eu
umask 027
cd /
CREDENTIALS_DIRECTORY=$(mktemp -d /run/brain-restore.XXXXXX)
export CREDENTIALS_DIRECTORY
trap 'rm -rf "$CREDENTIALS_DIRECTORY"' EXIT
cp "$1"/* "$CREDENTIALS_DIRECTORY"
chown -R brain "$CREDENTIALS_DIRECTORY"

runuser -u brain -- "$2" fetch "$3" </dev/null
if systemctl --quiet is-enabled brain.target 2>/dev/null; then
  # shellcheck disable=SC2046
  systemctl stop brain.target $(systemctl show -P ConsistsOf brain.target)
fi
runuser -u brain -- "$2" place </dev/null
