#!/usr/bin/env bash
# Usage: linux.sh FOLDER x64|arm64 PACKAGE…
# Fills FOLDER with what linux.cmake builds with: conda-forge's GCC for glibc 2.28, and these Debian
# packages. apt keeps its lists in a scratch folder, so this needs no root and changes no system.
set -euo pipefail
folder=$1
case $2 in
  x64) conda=64 debian=amd64 ;;
  arm64) conda=aarch64 debian=arm64 ;;
esac
shift 2
[ "$(cat "$folder/packages" 2>/dev/null)" = "$*" ] && exit

rm -rf "$folder"
mkdir -p "$folder"
micromamba create --yes --quiet --prefix "$folder/gcc" --override-channels --channel conda-forge \
  "gxx_impl_linux-$conda=14" "sysroot_linux-$conda=2.28"
# It would have each binary look for libraries in this folder, also on a user's machine.
sed -i 's/%{!static:-rpath [^}]*}//' "$folder"/gcc/lib/gcc/*/*/specs

scratch="$(mktemp -d)"
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir -p lists/partial cache
touch status
apt=(apt-get -qq -o APT::Architecture="$debian" -o APT::Architectures="$debian" -o APT::Sandbox::User="$(id -un)"
  -o Dir::State::Lists="$scratch/lists" -o Dir::State::Status="$scratch/status" -o Dir::Cache="$scratch/cache")

"${apt[@]}" update
"${apt[@]}" download "$@"
for package in *.deb; do dpkg-deb --extract "$package" "$folder/debian"; done
echo "$*" >"$folder/packages"
