# Cross-builds for 64-bit Windows, with clang and mingw-w64's libraries. See docs/users/windows.md.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR AMD64)

# Not mingw's GCC, which cannot align the stack for AVX, and makes a call of each use of a thread's own variable.
set(CLARION_HOST_LLVM /usr/lib/llvm-22)
set(CMAKE_C_COMPILER ${CLARION_HOST_LLVM}/bin/clang)
set(CMAKE_CXX_COMPILER ${CLARION_HOST_LLVM}/bin/clang++)
set(CMAKE_RC_COMPILER ${CLARION_HOST_LLVM}/bin/llvm-windres)
foreach(language C CXX ASM)
    set(CMAKE_${language}_COMPILER_TARGET x86_64-w64-mingw32)
endforeach()
# mingw's GCC comes in two variants, and where both are installed clang takes the one that has no threads for C++.
file(GLOB CLARION_MINGW_GCC /usr/lib/gcc/x86_64-w64-mingw32/*-posix)
# So that a program needs no library of mingw's beside it.
foreach(kind EXE SHARED MODULE)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT "-fuse-ld=lld -static")
endforeach()
string(APPEND CMAKE_EXE_LINKER_FLAGS_INIT " -L${CLARION_MINGW_GCC}")
set(CMAKE_CXX_FLAGS_INIT -pthread)

# tools/windows fills this folder.
set(CLARION_WINDOWS_CACHE $ENV{HOME}/.cache/clarion-windows)
if(NOT "$ENV{XDG_CACHE_HOME}" STREQUAL "")
    set(CLARION_WINDOWS_CACHE $ENV{XDG_CACHE_HOME}/clarion-windows)
endif()
set(CLARION_WINDOWS_LIBRARIES ${CLARION_WINDOWS_CACHE}/libraries)
set(CMAKE_FIND_ROOT_PATH ${CLARION_WINDOWS_LIBRARIES} /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind INCLUDE LIBRARY PACKAGE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()
