# The part of ./dev that builds for Windows.
# shellcheck shell=bash

windows_packages=(
    clang-22 cmake g++-mingw-w64-x86-64-posix libegl-dev libgl-dev libglx-dev libxxhash-dev libz-mingw-w64-dev lld-22 llvm-22
    ninja-build opencl-headers spirv-headers wine wine64
)
windows_packages+=(nsis python3 python3-wheel) # for the packages and their tests

# build_and_test_for_windows [--without-compiler] [CTEST_OPTION...]
build_and_test_for_windows() {
    local options=(-DCLARION_WITHOUT_COMPILER=ON)
    build_dir=build-windows
    [ "${1:-}" != --without-compiler ] || shift
    install_packages "${windows_packages[@]}"
    tools/windows/libraries.sh
    cmake -S . -B "$build_dir" -G Ninja --log-level=WARNING --toolchain cmake/windows.cmake "${options[@]}"
    ninja -C "$build_dir"
    tools/windows/wine.sh --start
    run_tests "$@"
}
