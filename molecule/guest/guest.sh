#!/bin/bash
# usage: guest.sh up NAME | down NAME
# Boots Debian $DEBIAN, or Ubuntu $UBUNTU, with systemd as PID 1 and a network namespace of its own.
# It is a test fixture and no security boundary. Reach it with: ssh -F $GUESTS/NAME/ssh_config NAME
set -euo pipefail
self=$(readlink -f "$0") name=$2
dir=${GUESTS:-/var/tmp/brain-guests}/$name
root=$dir/root

unpack() {
  local system=debian-${DEBIAN:-13} tarball
  [ -z "${UBUNTU:-}" ] || system=ubuntu-$UBUNTU
  tarball=$(dirname "$self")/../../.cache/rootfs/$system.tar
  [ -e "$tarball" ] || "$(dirname "$self")/build-rootfs.sh" "$system" "$tarball"
  mkdir -p "$root"
  chmod 700 "$dir"
  tar -xf "$tarball" -C "$root" --numeric-owner
  echo "$name" >"$root/etc/hostname"
  echo "127.0.0.1 localhost $name" >"$root/etc/hosts"
  rm -f "$root/etc/resolv.conf"
  echo 'nameserver 10.0.2.3' >"$root/etc/resolv.conf" # slirp's forwarder
  # The guest reaches the package registries as this machine does, so it trusts what this one does.
  cp -r /usr/local/share/ca-certificates "$root/usr/local/share/"
  chroot "$root" update-ca-certificates >/dev/null
}

# A sudo user and a port other than 22, since root on 22 would hide mistakes.
let_in() {
  ssh-keygen -q -t ed25519 -N '' -f "$dir/key"
  chroot "$root" useradd --create-home --shell /bin/bash --password '*' admin
  install -D -m644 "$dir/key.pub" "$root/home/admin/.ssh/authorized_keys"
  echo 'admin ALL=(ALL) NOPASSWD: ALL' >"$root/etc/sudoers.d/admin"
  echo 'Port 2222' >"$root/etc/ssh/sshd_config.d/port.conf"
  python3 -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])' >"$dir/port"
  echo "$name $(cat "$root/etc/ssh/ssh_host_ed25519_key.pub")" >"$dir/known_hosts"
  printf '%s\n' 'HostName 127.0.0.1' "Port $(cat "$dir/port")" 'User admin' "HostKeyAlias $name" \
    "IdentityFile $dir/key" 'IdentitiesOnly yes' "UserKnownHostsFile $dir/known_hosts" \
    'BatchMode yes' >"$dir/ssh_config"
}

up() {
  [ ! -e "$dir/supervisor.pid" ] || return 0
  unpack
  let_in
  touch "$dir/supervisor.pid"
  setsid -f "$self" supervise "$name" </dev/null >"$dir/console.log" 2>&1
  for _ in $(seq 300); do
    ssh -F "$dir/ssh_config" -o ConnectTimeout=2 "$name" true 2>/dev/null && return
    [ -e "$dir/supervisor.pid" ] || break
    sleep .2
  done
  tail -n 30 "$dir/console.log"
  return 1
}

forward_ssh() {
  python3 - "$dir/slirp.sock" "$(cat "$dir/port")" <<'PYTHON'
import json, socket, sys, time

api = socket.socket(socket.AF_UNIX)
for _ in range(400):
    if not api.connect_ex(sys.argv[1]):
        break
    time.sleep(0.05)
rule = {"proto": "tcp", "host_addr": "127.0.0.1", "host_port": int(sys.argv[2]), "guest_port": 2222}
api.sendall(json.dumps({"execute": "add_hostfwd", "arguments": rule}).encode())
api.shutdown(socket.SHUT_WR)
sys.exit("error" in json.loads(api.recv(999)))
PYTHON
}

supervise() {
  local cgroup status=133 pid slirp
  echo $$ >"$dir/supervisor.pid"
  trap 'rm -f "$dir/supervisor.pid" "$dir/nspawn.pid"' EXIT
  cgroup=$(findmnt -n -t cgroup2 -o TARGET | head -n1)$(sed -n 's/^0:://p' /proc/self/cgroup)
  cgroup=${cgroup%/}/brain-guest-$$
  echo "$cgroup" >"$dir/cgroup"
  while [ $status = 133 ]; do # The guest asked for a reboot.
    mkdir "$cgroup"
    (
      echo $BASHPID >"$cgroup/cgroup.procs"
      exec env -i PATH=/usr/sbin:/usr/bin GUESTS="${dir%/*}" unshare --net --mount "$self" boot "$name"
    ) &
    pid=$!
    echo $pid >"$dir/nspawn.pid"
    while [ "$(readlink /proc/$pid/ns/net)" = "$(readlink /proc/self/ns/net)" ]; do sleep .02; done
    rm -f "$dir/slirp.sock"
    slirp4netns --configure --mtu=65520 --disable-host-loopback --api-socket "$dir/slirp.sock" $pid tap0 &
    slirp=$!
    forward_ssh || kill $pid
    wait $pid && status=0 || status=$?
    kill $slirp || true
    wait $slirp || true
    find "$cgroup" -depth -type d -exec rmdir {} +
  done
}

# In private mount and network namespaces.
boot() {
  [ "$(stat -fc %T /sys/fs/cgroup)" = cgroup2fs ] || mount --bind /sys/fs/cgroup/unified /sys/fs/cgroup
  mount -t tmpfs tmpfs /run
  SYSTEMD_NSPAWN_UNIFIED_HIERARCHY=1 exec systemd-nspawn --boot --directory "$root" \
    --machine "$name" --register=no --keep-unit --console=read-only --link-journal=no \
    --network-namespace-path=/proc/self/ns/net --capability=CAP_NET_ADMIN --resolv-conf=off --timezone=off
}

down() {
  if [ -e "$dir/nspawn.pid" ] && grep -qsF "$root" "/proc/$(cat "$dir/nspawn.pid")/cmdline"; then
    kill "$(cat "$dir/nspawn.pid")" # An orderly shutdown.
    for _ in $(seq 600); do [ -e "$dir/supervisor.pid" ] && sleep .2 || break; done
    [ ! -e "$dir/supervisor.pid" ] || { echo "$name did not stop" >&2; return 1; }
  fi
  if [ -e "$dir/cgroup" ] && [ -d "$(cat "$dir/cgroup")" ]; then # Left by a guest that was killed.
    find "$(cat "$dir/cgroup")" -depth -type d -exec rmdir {} +
  fi
  rm -rf --one-file-system "$dir"
}

"$1"
