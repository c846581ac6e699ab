#!/usr/bin/env bash
# Runs the tests of this folder in an emulated machine, where Podman has cgroups and users to itself.
# The guest has this machine's files read-only, and no network. Its clock goes by its instructions, so
# no time-out depends on this machine. $1 picks tests by name.
set -euo pipefail
cd "$(dirname "$0")/../.."
build=build/podman-guest

test/platforms/kernel.sh "$(command -v node)" "$PWD/test/containers/podman-guest" tun
printf %s "${1:-.}" >$build/pattern
setpriv --pdeathsig KILL qemu-system-x86_64 -nodefaults -no-reboot -m 4096 -machine pc,i8042=off -cpu max,la57=off \
  -icount shift=0 -display none -serial stdio -kernel $build/vmlinuz -initrd $build/initramfs \
  -append "console=ttyS0 quiet panic=-1 mitigations=off no_timer_check" \
  -virtfs local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap </dev/null | tee $build/log
grep -q "The guest's tests passed." $build/log
