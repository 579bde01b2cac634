#!/usr/bin/env bash
# Cross-builds the parts of LLVM and clang that clarion-cc uses, from Debian's source. Stop it at any time: it goes on
# from there.
set -euo pipefail
# shellcheck source=tools/windows/common.sh
. "$(dirname "$(readlink -f "$0")")/common.sh"
lock_step llvm

cd "$windows_cache"
cmp --silent "$windows_tools/llvm_parts.txt" llvm-build/complete && exit
echo "Building LLVM for Windows in $windows_cache. It takes hours; run this again if it is stopped."
[ -d source ] || "$windows_tools/fetch_source.sh" llvm-toolchain-22 "$PWD/source"
# Copies, so that a build can go on from any checkout.
cp --recursive --no-clobber "$windows_tools/precompiled" . || true
cp "$windows_tools/with_precompiled.sh" .

host=/usr/lib/llvm-22/bin
target=x86_64-w64-mingw32
# mingw's libstdc++ has its threads' variables emulated.
flags='-femulated-tls -w' optimisation='-O1 -DNDEBUG'
# From the environment, the launcher also serves CMake's own trials of the compiler.
export CMAKE_CXX_COMPILER_LAUNCHER="$PWD/with_precompiled.sh;$PWD/llvm-build"
cmake -S source/llvm -B llvm-build -G Ninja --log-level=WARNING \
    -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_SYSTEM_PROCESSOR=AMD64 -DCMAKE_BUILD_TYPE=Release \
    -DCMAKE_{C,ASM}_COMPILER=$host/clang -DCMAKE_CXX_COMPILER=$host/clang++ -DCMAKE_{C,CXX,ASM}_COMPILER_TARGET=$target \
    -DCMAKE_RC_COMPILER=$target-windres -DCMAKE_AR=$host/llvm-ar -DCMAKE_RANLIB=$host/llvm-ranlib \
    -DCMAKE_{C,CXX}_FLAGS="$flags" -DCMAKE_{C,CXX}_FLAGS_RELEASE="$optimisation" \
    -DCMAKE_EXE_LINKER_FLAGS="-fuse-ld=lld -pthread -L$(echo /usr/lib/gcc/$target/*-posix)" \
    -DCMAKE_FIND_ROOT_PATH=/usr/$target -DCMAKE_FIND_ROOT_PATH_MODE_{LIBRARY,INCLUDE,PACKAGE}=ONLY \
    -DLLVM_HOST_TRIPLE=x86_64-w64-windows-gnu -DLLVM_NATIVE_TOOL_DIR=$host \
    -DLLVM{,_HEADERS}_TABLEGEN=$host/llvm-tblgen -DCLANG_TABLEGEN=$host/clang-tblgen \
    -DLLVM_ENABLE_PROJECTS=clang -DLLVM_TARGETS_TO_BUILD='X86;NVPTX' \
    -DLLVM_INCLUDE_{TESTS,BENCHMARKS,EXAMPLES,DOCS,UTILS,RUNTIMES}=OFF \
    -DLLVM_ENABLE_{ZLIB,ZSTD,LIBXML2,LIBEDIT,BINDINGS,WARNINGS,PLUGINS,TELEMETRY,BACKTRACES}=OFF \
    -DCLANG_ENABLE_{STATIC_ANALYZER,OBJC_REWRITER}=OFF -DCLANG_{BUILD_TOOLS,PLUGIN_SUPPORT}=OFF \
    -DLLVM_{BUILD_TOOLS,APPEND_VC_REV}=OFF

cd llvm-build
ninja {intrinsics,vt,omp,acc,analysis,target_parser}_gen clang-tablegen-targets
for headers in ../precompiled/*.hpp; do
    compiled=$(basename "$headers" .hpp).pch
    # shellcheck disable=SC2086 # These are lists of flags, the same as LLVM's build uses.
    [ -f "$compiled" ] || ../with_precompiled.sh "" $host/clang++ --target=$target $flags $optimisation \
        -D_FILE_OFFSET_BITS=64 -D_GLIBCXX_USE_CXX11_ABI=1 -D__STDC_{CONSTANT,FORMAT,LIMIT}_MACROS \
        -I"$windows_cache"/source/clang/{lib/CodeGen,include} -I"$PWD"/{tools/clang/,}include \
        -I"$windows_cache/source/llvm/include" -std=c++17 -fno-exceptions -fno-rtti -funwind-tables \
        -fvisibility-inlines-hidden -f{function,data}-sections -fpch-instantiate-templates \
        -o "$compiled" -x c++-header "$headers"
done
sed 's/.*/lib&.a/' "$windows_tools/llvm_parts.txt" | xargs nice ninja -j"$(nproc)"
cp "$windows_tools/llvm_parts.txt" complete
