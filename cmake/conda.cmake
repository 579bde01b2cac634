# Builds for an old glibc, with the tools and libraries that packaging/toolchain.sh puts in CLARION_TOOLCHAIN.
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES CLARION_TOOLCHAIN)
set(triple ${CMAKE_HOST_SYSTEM_PROCESSOR}-conda-linux-gnu)
set(CMAKE_C_COMPILER ${CLARION_TOOLCHAIN}/bin/${triple}-gcc)
set(CMAKE_CXX_COMPILER ${CLARION_TOOLCHAIN}/bin/${triple}-g++)
set(CMAKE_C_STANDARD_INCLUDE_DIRECTORIES ${CLARION_TOOLCHAIN}/include)
set(CMAKE_CXX_STANDARD_INCLUDE_DIRECTORIES ${CLARION_TOOLCHAIN}/include)
set(CMAKE_PREFIX_PATH ${CLARION_TOOLCHAIN})

# The usual build, without its debug information.
set(CMAKE_BUILD_TYPE Release CACHE STRING "")
set(CMAKE_C_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "")
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "")

# The first folder has only archives, so those libraries are linked in.
set(folders "-L\"${CLARION_TOOLCHAIN}/archives\" -L\"${CLARION_TOOLCHAIN}/lib\"")
foreach(kind EXE MODULE SHARED)
    set(CMAKE_${kind}_LINKER_FLAGS_INIT "${folders} -pthread -static-libgcc -static-libstdc++ -Wl,--as-needed")
endforeach()
set(CMAKE_CXX_STANDARD_LIBRARIES "-ldl -lrt")
