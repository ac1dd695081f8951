#!/bin/bash
# usage: build-rootfs.sh SYSTEM OUT.tar   A fresh VPS at its barest: systemd, sshd, sudo and Python.
set -euo pipefail
declare -A suites=([debian-12]=bookworm [debian-13]=trixie [ubuntu-24.04]=noble)
suite=${suites[$1]} out=$2
# shellcheck disable=SC2016
mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Origin: Debian' 'Label: Debian' | sort -u | head -n1)
components=main
if [[ $1 = ubuntu-* ]]; then
  components=main,universe mirror=http://ports.ubuntu.com/ubuntu-ports
  [ "$(uname -m)" != x86_64 ] || mirror=http://archive.ubuntu.com/ubuntu
fi
mkdir -p "$(dirname "$out")"
mmdebstrap --quiet --variant=minbase --mode=root --format=tar --dpkgopt=force-unsafe-io \
  --include=systemd,systemd-sysv,dbus,libpam-systemd,openssh-server,sudo,python3,python3-apt \
  --include=ca-certificates,tzdata,procps,iproute2 --components=$components \
  "$suite" "$out.part" ${mirror:+"$mirror"}
mv "$out.part" "$out"
