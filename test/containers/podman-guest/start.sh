# What the guest of run.sh does: it gives Podman what a distribution would, and runs the tests
# rootless, and those of limits as root. $1 is Node.
set -e
export PATH=/usr/sbin:/usr/bin
cd "$(dirname "$0")/../../.."

mkdir /dev/pts /dev/shm
mount -t devpts -o ptmxmode=666 devpts /dev/pts
mount -t cgroup2 cgroup2 /sys/fs/cgroup
for folder in /dev/shm /tmp /var/tmp /var/lib; do mount -t tmpfs tmpfs "$folder"; done
# The checkout may be in one of those.
mkdir -p "$PWD" && mount --no-canonicalize --bind . "$PWD" && cd "$PWD"
chmod 666 /dev/net/tun
busybox ip link set lo up
echo nobody:100000:65536 >/run/subids
for file in /etc/subuid /etc/subgid; do mount --bind /run/subids "$file"; done

node=$1
# Not to a terminal, where drawing the progress would take much of the emulator's time.
tests() {
  home=$(mktemp -d) && chown "$1" "$home"
  setpriv --reuid="$1" --regid="$1" --clear-groups env HOME="$home" NO_COLOR=1 \
    "$node" node_modules/vitest/vitest.mjs run --mode containers --configLoader runner --no-cache \
    --exclude '**/node_modules/**' --reporter verbose --testNamePattern "$2" test/containers/ ||
    touch /run/failed
} </dev/null
{
  tests 65534 "$(cat build/podman-guest/pattern)"
  tests 0 'its memory'
} 2>&1 | cat
[ -e /run/failed ] || echo "The guest's tests passed."
busybox poweroff -f
