#!/usr/bin/env bash
# usage: unpack_sysroot.sh ARCHITECTURE FOLDER PACKAGE...
# Unpacks Debian packages of another architecture, and all that they need, into a folder. apt gets lists of its own, so
# this needs no root and leaves the system's packages alone.
set -euo pipefail

architecture=$1
folder=$(realpath --canonicalize-missing "$2")
shift 2
[ "$(cat "$folder/packages" 2>/dev/null)" != "$*" ] || exit 0

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
chmod a+rx "$state" # As root, apt downloads as another user.
mkdir -p "$state/lists/partial" "$state/archives/partial" "$folder"
touch "$state/status"
apt=(apt-get -qq -o Dir::State="$state" -o Dir::State::status="$state/status" -o Dir::Cache="$state"
    -o APT::Architecture="$architecture" -o APT::Architectures="$architecture" -o Debug::NoLocking=true)

echo "Unpacking for $architecture: $*"
"${apt[@]}" update
"${apt[@]}" --yes --download-only --no-install-recommends install "$@"
for package in "$state"/archives/*.deb; do
    dpkg-deb --extract "$package" "$folder"
done
# An absolute link would lead to the host's files.
find "$folder" -type l -lname '/*' -print0 | while IFS= read -r -d '' link; do
    ln --symbolic --force --no-dereference --relative "$folder$(readlink "$link")" "$link"
done
echo "$*" >"$folder/packages"
