# What every target needs on Windows.
add_compile_definitions(_WIN32_WINNT=0x0A00 WIN32_LEAN_AND_MEAN NOMINMAX)
add_compile_options(-g0)
add_compile_options($<$<COMPILE_LANGUAGE:C>:-mno-ms-bitfields>) # Structures have the same layout as on Linux.
include_directories(SYSTEM ${PROJECT_SOURCE_DIR}/src/os/windows/libc ${CLARION_WINDOWS_LIBRARIES}/include)
link_directories(${CLARION_WINDOWS_LIBRARIES}/lib)
foreach(kind LIBRARY MODULE)
    set(CMAKE_SHARED_${kind}_PREFIX "")
endforeach()
set(CMAKE_CROSSCOMPILING_EMULATOR ${PROJECT_SOURCE_DIR}/tools/windows/wine.sh)

# Each program gets the manifest, and as large a stack as on Linux.
set(manifest ${PROJECT_SOURCE_DIR}/src/os/windows/program.manifest)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${manifest})
file(WRITE ${CMAKE_BINARY_DIR}/manifest.rc "1 24 \"${manifest}\"\n")
execute_process(COMMAND ${CMAKE_RC_COMPILER} --no-preprocess --target=pe-x86-64 manifest.rc manifest.o
                WORKING_DIRECTORY ${CMAKE_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)
string(APPEND CMAKE_EXE_LINKER_FLAGS " \"${CMAKE_BINARY_DIR}/manifest.o\" -Wl,--stack,8388608")
