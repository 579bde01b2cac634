#!/usr/bin/env bash
# Builds the small libraries for Windows from Debian's sources, once, and puts the headers that suit any system beside
# them.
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
[ ! -f "$prefix/complete" ] || exit 0

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
"$windows_tools/fetch_source.sh" jansson "$work/jansson" cmocka "$work/cmocka" libpng1.6 "$work/png"

# build NAME [CMAKE_OPTION...]
build() {
    echo "Building $1 for Windows"
    if ! cmake -S "$work/$1" -B "$work/$1-build" -G Ninja --toolchain "$windows_tools/../../cmake/windows.cmake" \
        -DCMAKE_BUILD_TYPE=Release -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_C_FLAGS='-w -std=gnu11' \
        -DBUILD_SHARED_LIBS=OFF "${@:2}" >"$work/log" 2>&1 || ! ninja -C "$work/$1-build" install >>"$work/log"; then
        cat "$work/log" >&2
        exit 1
    fi
}

build jansson -DJANSSON_{BUILD_DOCS,EXAMPLES}=OFF -DJANSSON_WITHOUT_TESTS=ON
cp "$work/jansson/LICENSE" "$prefix/licences/Jansson"
build cmocka -DWITH_EXAMPLES=OFF -DWITH_STATIC_LIB=ON
# Before 1.1.6, the archive had a name of its own.
[ -f "$prefix/lib/libcmocka.a" ] || mv "$prefix"/lib/libcmocka{-static,}.a
build png -DPNG_{SHARED,EXECUTABLES,TOOLS,TESTS}=OFF -DAWK=OFF # which makes it take its ready-made configuration
touch "$prefix/complete"
