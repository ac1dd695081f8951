#!/bin/bash
# usage: build-rootfs.sh 12|13 OUT.tar   A fresh VPS at its barest: systemd, sshd, sudo and Python.
set -euo pipefail
declare -A suites=([12]=bookworm [13]=trixie)
suite=${suites[$1]} out=$2
# shellcheck disable=SC2016
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sort -u | head -n1)
mkdir -p "$(dirname "$out")"
mmdebstrap --quiet --variant=minbase --mode=root --format=tar --dpkgopt=force-unsafe-io \
  --include=systemd,systemd-sysv,dbus,libpam-systemd,openssh-server,sudo,python3,python3-apt \
  --include=ca-certificates,tzdata,procps,iproute2 \
  "$suite" "$out.part" ${mirror:+"$mirror"}
mv "$out.part" "$out"
