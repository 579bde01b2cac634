# The tools that build packages for any Linux. They come from conda-forge, and are kept outside the checkout.
# shellcheck shell=bash

oldest_glibc=2.28
toolchain=${XDG_CACHE_HOME:-$HOME/.cache}/clarion-toolchain
# What the packages hold code of, and the name of each one's notice.
declare -A built_in=(
    [llvmdev]=LLVM [jansson]=Jansson [opencl-headers]=Apache-2.0 [spirv-headers]=SPIRV-Headers [xxhash]=xxHash
    [zlib]=zlib [zstd-static]=Zstandard
)
toolchain_packages=(
    binutils clangdev=22.1 cmake gxx_impl_linux-64=14 jansson libegl-devel libgl-devel libglx-devel lld=22.1
    llvmdev=22.1 ninja ocl-icd opencl-headers patchelf python rpm-tools spirv-headers "sysroot_linux-64=$oldest_glibc"
    libvulkan-headers wheel xxhash zlib zstd-static
)

require_micromamba() {
    command -v micromamba >/dev/null && return
    cat >&2 <<END
dev: the packages are built with tools from conda-forge, and fetching those takes micromamba.
It is a single file, and needs no root. Put it on the PATH, as "Micromamba Installation" in the Mamba project's manual
describes, and try again. Where there is conda already: conda install -c conda-forge micromamba
END
    exit 1
}

# They are in micromamba's cache, which may be cleared.
keep_notices() {
    local package unpacked
    mkdir "$toolchain/notices"
    for package in "${!built_in[@]}"; do
        unpacked=$("$toolchain/bin/python" -c 'import json, sys; print(json.load(sys.stdin)["extracted_package_dir"])' \
            <"$(echo "$toolchain/conda-meta/$package"-[0-9]*.json)")
        find "$unpacked/info/licenses" -type f -exec cat {} + >"$toolchain/notices/${built_in[$package]}"
    done
}

# Puts the tools first on the PATH.
use_toolchain() {
    if [ "$(uname -m)" != x86_64 ]; then
        echo "dev: the packages are made for x86-64 only. Here, use ./dev build and cmake --install build" >&2
        exit 1
    fi
    if [ "$(cat "$toolchain/packages" 2>/dev/null)" != "${toolchain_packages[*]}" ]; then
        require_micromamba
        echo "Fetching into $toolchain: ${toolchain_packages[*]}"
        rm -rf "$toolchain"
        micromamba create --quiet --yes --prefix "$toolchain" --override-channels --channel conda-forge \
            "${toolchain_packages[@]}"
        keep_notices
        mkdir "$toolchain/archives"
        ln -s ../lib/libz.a ../lib/libzstd.a "$toolchain/archives"
        echo "${toolchain_packages[*]}" >"$toolchain/packages"
    fi
    PATH=$toolchain/bin:$PATH
}
