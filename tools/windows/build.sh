# The part of ./dev that builds for Windows.
# shellcheck shell=bash

windows_packages=(
    clang-22 cmake g++-mingw-w64-x86-64-posix libegl-dev libgl-dev libvulkan-dev libxxhash-dev libz-mingw-w64-dev lld-22 llvm-22
    ninja-build opencl-headers spirv-headers wine wine64
)
windows_packages+=(nsis python3 python3-wheel) # for the packages and their tests

# build_and_test_for_windows [--without-compiler] [CTEST_OPTION...]
build_and_test_for_windows() {
    local options libraries=(jansson cmocka)
    install_packages "${windows_packages[@]}"
    if [ "${1:-}" = --without-compiler ]; then
        shift
        build_dir=build-windows-without-compiler
        options=(-DCLARION_WITHOUT_COMPILER=ON)
    else
        configure xauth xvfb libgl1-mesa-dri clang-tools-22 # The last has clang-tblgen.
        [ -n "${CLARION_WINDOWS_LLVM:-}" ] || tools/windows/llvm.sh
        ninja -C build builtins # The library is the same on every system.
        build_dir=build-windows
        libraries+=(libpng1.6)
        options=(-DCLARION_WITHOUT_COMPILER=OFF -DCLARION_WINDOWS_LLVM="${CLARION_WINDOWS_LLVM:-}"
            -DCLARION_PREBUILT_BUILTINS="$PWD/build/share/clarion/builtins.pack")
    fi
    tools/windows/wine.sh --start &
    tools/windows/libraries.sh "${libraries[@]}"
    wait $!
    cmake -S . -B "$build_dir" -G Ninja --log-level=WARNING --toolchain cmake/windows.cmake "${options[@]}"
    ninja -C "$build_dir"
    run_tests "$@"
}

# The sources that ./dev lint leaves out, since they compile only here.
lint_for_windows() {
    install_packages "${windows_packages[@]}" clang-tidy-22
    build_dir=build-windows-without-compiler
    [ -f "$build_dir/build.ninja" ] || build_and_test_for_windows --without-compiler --show-only >/dev/null
    # This build leaves out the tests of OpenGL, so their folder for headers is unknown.
    find_sources '\./(src|tests|packaging)(/.*)?(/windows/.*|/wgl)\.c' | tidy --extra-arg="-I$PWD/tests"
}
