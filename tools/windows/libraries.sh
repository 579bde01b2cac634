#!/usr/bin/env bash
# usage: libraries.sh SOURCE_PACKAGE...
# Builds small libraries for Windows from Debian's sources, once, and puts the headers that suit any system beside them.
set -euo pipefail
# shellcheck source=tools/windows/common.sh
. "$(dirname "$(readlink -f "$0")")/common.sh"
lock_step libraries

prefix=$windows_cache/libraries
mkdir -p "$prefix"/{include,lib,licences}
for header in CL EGL GL KHR spirv vk_video vulkan xxhash.h; do
    ln --symbolic --force --no-dereference "/usr/include/$header" "$prefix/include/$header"
done
# Kernels are ELF on every system. Only Linux needs what this header includes.
grep -v '<bits/auxv.h>' /usr/include/elf.h >"$prefix/elf.h"
cmp --silent "$prefix/elf.h" "$prefix/include/elf.h" || cp --remove-destination "$prefix/elf.h" "$prefix/include"

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
missing=() sources=()
for package; do
    [ -f "$prefix/$package.built" ] || { missing+=("$package") && sources+=("$package" "$work/$package"); }
done
[ ${#missing[@]} -gt 0 ] || exit 0
"$windows_tools/fetch_source.sh" "${sources[@]}"

# build PACKAGE [CMAKE_OPTION...]
build() {
    echo "Building $1 for Windows"
    if ! cmake -S "$work/$1" -B "$work/$1-build" -G Ninja --toolchain "$windows_tools/../../cmake/windows.cmake" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_C_FLAGS='-w -std=gnu11' \
        -DBUILD_SHARED_LIBS=OFF "${@:2}" >"$work/log" 2>&1 || ! ninja -C "$work/$1-build" install >>"$work/log"; then
        cat "$work/log" >&2
        exit 1
    fi
}

for package in "${missing[@]}"; do
    case $package in
    jansson)
        build jansson -DJANSSON_{BUILD_DOCS,EXAMPLES}=OFF -DJANSSON_WITHOUT_TESTS=ON
        cp "$work/jansson/LICENSE" "$prefix/licences/Jansson"
        ;;
    cmocka)
        build cmocka -DWITH_EXAMPLES=OFF -DWITH_STATIC_LIB=ON
        # Before 1.1.6, the archive had a name of its own.
        [ ! -f "$prefix/lib/libcmocka-static.a" ] || mv "$prefix"/lib/libcmocka{-static,}.a
        ;;
    libpng1.6) build libpng1.6 -DPNG_{SHARED,EXECUTABLES,TOOLS,TESTS}=OFF -DAWK=OFF ;; # so its ready-made configuration
    esac
    touch "$prefix/$package.built"
done
