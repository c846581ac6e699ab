#!/usr/bin/env bash
# Makes build/guest/{vmlinuz,initramfs} from Debian's kernel package, which is unpacked and not
# installed. $1 is the Node for the guest to run. For another guest, $2 is the folder of its
# start.sh, after which its folder in build is named, and the rest are more modules.
set -euo pipefail
here="$(cd "$(dirname "$0")" && pwd)"
guest="${2:-$here/guest}"
mkdir -p "$here/../../build/${guest##*/}"
cd "$here/../../build/${guest##*/}"

# In the order in which they depend on each other.
modules=(virtio_ring virtio virtio_pci_legacy_dev virtio_pci_modern_dev virtio_pci virtio_console
  netfs fscache 9pnet 9pnet_virtio 9p evdev uinput "${@:3}")

if [ ! -f vmlinuz ]; then
  rm -rf package && mkdir package && cd package
  apt-get -qq -o APT::Sandbox::User="$(id -un)" download \
    "$(apt-cache depends linux-image-amd64 | awk '/Depends:/ { print $2; exit }')"
  patterns=("${modules[@]/#/*/}")
  dpkg-deb --fsys-tarfile ./*.deb | tar -x --wildcards '*/vmlinuz-*' "${patterns[@]/%/.ko}"
  rm ./*.deb
  mv boot/vmlinuz-* ../vmlinuz
  cd ..
fi

rm -rf root && mkdir -p root/modules
for index in "${!modules[@]}"; do
  cp "$(find package -name "${modules[index]}.ko")" "root/modules/$((10 + index)).ko"
done
install "$(command -v busybox)" "$here/guest/init" root
echo "$guest" >root/folder
echo "$1" >root/node
(cd root && find . | busybox cpio -o -H newc) >initramfs
