#!/bin/sh
# usage: survey.sh BACKUP_FOLDER STATE VAULT PROGRAM   Prints what the host has, as YAML.
folder=$1 state=$2 vault=$3 program=$4
answer() {
  name=$1
  shift
  if "$@"; then echo "$name: true"; else echo "$name: false"; fi
}
echo "key: '$(base64 -w0 "$folder/restic-key" 2>/dev/null)'"
echo "environment: '$(base64 -w0 "$folder/restic-environment" 2>/dev/null)'"
echo "release: '$(readlink "$program/current")'"
answer has_state test -e "$state/state.db"
answer has_notes test -n "$(find "$vault/" -name '*.md' -print -quit 2>/dev/null)"
answer is_backed_up test -e "$state/backup.ok" -a ! -e "$state/backup.failed"
