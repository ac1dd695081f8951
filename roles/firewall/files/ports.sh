#!/bin/sh
# usage: ports.sh FOUND_FILE   Prints two lines: SSH's ports, and the ports first found listening.
set -eu
listening() {
  ss -Hlntup | awk -v program="$1" '
    $5 !~ /^(127\.|\[::1\]|\[::ffff:127\.)/ && $0 ~ program { sub(/.*:/, "", $5); print $5 "/" $1 }'
}
# What sshd listens on now, and what it will after a restart.
{ listening '"sshd"'; sshd -T 2>/dev/null | awk '$1 == "port" { print $2 "/tcp" }'; } | xargs
if [ -e "$1" ]; then cat "$1"; else listening . | sort -u | xargs; fi
