#!/usr/bin/env bash
# usage: fetch_source.sh PACKAGE FOLDER [PACKAGE FOLDER]...
# Unpacks the original source of each Debian source package into a new folder. apt gets lists of its own, from the
# system's mirrors, so this needs no root.
set -euo pipefail

state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
chmod a+rwx "$state" # As root, apt downloads as another user.
mkdir -p "$state/lists/partial"
# shellcheck source=/dev/null
release=$(. /etc/os-release && echo "$VERSION_CODENAME")
# shellcheck disable=SC2016 # apt expands these.
apt-get indextargets --no-release-info --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' 'Identifier: Packages' |
    sed -nE "s/^[^ ]+ $release(-[a-z]+)? main$/deb-src &/p" | sort -u >"$state/sources.list"
apt=(apt-get -qq -o Dir::Etc::sourcelist="$state/sources.list" -o Dir::Etc::sourceparts=- -o Dir::State::lists="$state/lists"
    -o Dir::Cache="$state" -o Debug::NoLocking=true)
"${apt[@]}" update

# A security archive may list a file that only the main archive holds. The signed checksum vouches for either.
download() {
    local address checksum mirror
    read -r address _ _ checksum < <("${apt[@]}" source --print-uris "$1" | grep '\.orig\.tar\.[a-z0-9]* ' | tr -d "'")
    for mirror in "${address%%/pool/*}" $(cut -d' ' -f2 "$state/sources.list" | sort -u); do
        for address in "${mirror%/}/pool/${address#*/pool/}" "${mirror%/}/pool/main/${address#*/main/}"; do
            /usr/lib/apt/apt-helper -qq download-file "$address" "$state/$1.tar" "$checksum" 2>"$state/errors" && return
        done
    done
    cat "$state/errors" >&2
    return 1
}

while [ $# -gt 0 ]; do
    echo "Fetching the source of $1"
    download "$1"
    rm -rf "$2" "$2.partial"
    mkdir -p "$2.partial"
    tar --extract --file "$state/$1.tar" --directory "$2.partial" --strip-components 1 --no-same-owner
    mv "$2.partial" "$2"
    shift 2
done
