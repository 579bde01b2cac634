# The part of ./dev that builds for ARM on another machine.
# shellcheck shell=bash

# cross_build KIND: sets build_dir, and builds there.
cross_build() {
    local toolchain=${1%-command} architecture triple options
    case $1 in
    aarch64 | aarch64-command) architecture=arm64 triple=aarch64-linux-gnu ;;
    armhf-command) architecture=armhf triple=arm-linux-gnueabihf ;;
    *)
        usage >&2
        exit 2
        ;;
    esac
    build_dir=build-$1
    local sysroot=$PWD/$build_dir/sysroot libraries=(libjansson-dev libxxhash-dev opencl-c-headers)
    local packages=(cmake "gcc-$triple" "libc6-dev-$architecture-cross" ninja-build python3 qemu-user)
    if [ "$1" = aarch64 ]; then
        # The builtin library is the same on every machine, and the tests borrow the host's compiler for its speed.
        configure "${packages[@]}" "g++-$triple"
        ninja -C build clarion-cc
        libraries+=(libcmocka-dev libegl-dev libgl-dev libglx-dev libopengl-dev libllvm22 libclang-cpp22)
        libraries+=(libpng-dev libvulkan-dev ocl-icd-opencl-dev spirv-headers)
        options=(-DCLARION_HOST_BUILD="$PWD/build" -DCLARION_PREBUILT_BUILTINS="$PWD/build/share/clarion/builtins.pack")
    else
        # A board may have no Jansson, and this sysroot, like a board, has no ICD loader.
        install_packages "${packages[@]}"
        options=(-DCLARION_COMMAND_ONLY=ON -DCLARION_JANSSON_LIBRARY="$sysroot/usr/lib/$triple/libjansson.a")
    fi
    tools/unpack_sysroot.sh "$architecture" "$sysroot" "${libraries[@]}"
    cmake -S . -B "$build_dir" -G Ninja --log-level=WARNING --toolchain "cmake/$toolchain.cmake" \
        -DCMAKE_SYSROOT="$sysroot" "${options[@]}"
    ninja -C "$build_dir"
}
