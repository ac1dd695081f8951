#!/bin/bash
# usage: launch.sh KEY_FILE ERROR_LOG NAME=VALUE... PROGRAM ARGUMENT...
# The key goes through a pipe on descriptor 3: once read, it is in no file, variable or process list.
key=$1 errors=$2
shift 2
exec 3< <(cat "$key"; rm -f "$key")
exec env -i TERM="$TERM" "$@" 2>"$errors"
