#!/bin/sh
# usage: survey.sh FOUND_FILE
# Prints three lines: SSH's ports, the ports first found listening, and the state of the rules.
set -eu
listening() {
  ss -Hlntup | awk -v program="$1" '
    $5 !~ /^(127\.|\[::1\]|\[::ffff:127\.)/ && $0 ~ program { sub(/.*:/, "", $5); print $5 "/" $1 }'
}
# What sshd listens on now, and what it will after a restart.
{ listening '"sshd"'; sshd -T 2>/dev/null | awk '$1 == "port" { print $2 "/tcp" }'; } | xargs
if [ -e "$1" ]; then cat "$1"; else listening . | sort -u | xargs; fi
# The unit is enabled only once a new connection has worked.
if { nft list table inet brain && systemctl is-enabled brain-firewall; } >/dev/null 2>&1; then
  echo "in force"
else
  echo "not in force"
fi
