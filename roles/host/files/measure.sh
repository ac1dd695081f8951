#!/bin/sh
# usage: measure.sh PROGRAM_FOLDER   Prints, as YAML, what decides whether the host will do.
set -eu
awk '/^(Mem|Swap)Total:/ { kb += $2 } END { print "memory:", int(kb / 1024) }' /proc/meminfo
df -Pm "$(dirname "$1")" | awk 'END { print "disk:", $4 }'
if grep -qw avx /proc/cpuinfo; then echo "avx: true"; else echo "avx: false"; fi
if [ -e "$1/current" ]; then echo "installed: true"; else echo "installed: false"; fi
if [ -d /run/systemd/system ]; then
  systemctl --version | awk 'NR == 1 { print "systemd:", $2 }'
else
  echo "systemd: 0"
fi
