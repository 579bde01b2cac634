# Finds static archives of LLVM and clang 22 for mingw-w64: those of tools/windows/llvm.sh, or the builder's own.
set(CLARION_WINDOWS_LLVM "" CACHE PATH "An install of LLVM and clang 22 for mingw-w64, with include/ and lib/")
if(CLARION_WINDOWS_LLVM)
    set(root ${CLARION_WINDOWS_LLVM})
    set(headers ${root}/include)
else()
    set(root ${CLARION_WINDOWS_CACHE}/llvm-build)
    set(source ${CLARION_WINDOWS_CACHE}/source)
    set(headers ${root}/include ${root}/tools/clang/include ${source}/llvm/include ${source}/clang/include)
endif()
file(STRINGS ${root}/include/llvm/Config/llvm-config.h version REGEX "define LLVM_VERSION_MAJOR 22$")
if(NOT version)
    message(FATAL_ERROR "${root} has no LLVM 22")
endif()

# What runs during the build, and clang's headers for OpenCL C, are the host's.
set(CLARION_CLANG ${CMAKE_C_COMPILER})
set(CLARION_LLVM_LIB_DIR ${CLARION_HOST_LLVM}/lib)

add_library(llvm INTERFACE)
add_library(clang INTERFACE)
target_link_libraries(clang INTERFACE llvm)
set(cxx ${CLARION_MINGW_GCC}/include/c++)
target_include_directories(llvm SYSTEM INTERFACE ${headers} "$<$<COMPILE_LANGUAGE:CXX>:${cxx};${cxx}/x86_64-w64-mingw32>")
target_compile_definitions(llvm INTERFACE LLVM_BUILD_STATIC CLANG_BUILD_STATIC)
# C++ must reach a thread's variables as mingw's libstdc++ does.
target_compile_options(llvm INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-femulated-tls>")

# lld takes what it needs from archives in any order.
set(list ${PROJECT_SOURCE_DIR}/tools/windows/llvm_parts.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list})
file(STRINGS ${list} parts)
list(TRANSFORM parts REPLACE .+ ${root}/lib/lib\\0.a)
file(GLOB for_arm ${root}/lib/libLLVMAArch64*.a)
find_library(CLARION_WINDOWS_ZSTD libzstd.a HINTS ${root}/lib NO_CMAKE_FIND_ROOT_PATH NO_DEFAULT_PATH)
target_link_libraries(llvm INTERFACE ${parts} ${for_arm} $<$<BOOL:${CLARION_WINDOWS_ZSTD}>:${CLARION_WINDOWS_ZSTD}> z
                      pthread ntdll uuid version ws2_32)

# Each job starts a process, so that must be quick. Wine can map a file that is aligned to pages, and need not read it.
target_link_options(llvm INTERFACE LINKER:--gc-sections LINKER:--file-alignment,4096 LINKER:--stack,67108864)

# LLVM names a few functions that would load the whole desktop. lld can put that off until they are called, but not
# with mingw's import libraries.
function(load_on_demand library)
    string(JOIN "\n" functions ${ARGN})
    file(WRITE ${CMAKE_BINARY_DIR}/${library}.def "LIBRARY ${library}.dll\nEXPORTS\n${functions}\n")
    execute_process(COMMAND ${CLARION_HOST_LLVM}/bin/llvm-dlltool -m i386:x86-64 -d ${library}.def -l ${library}.lib
                    WORKING_DIRECTORY ${CMAKE_BINARY_DIR} COMMAND_ERROR_IS_FATAL ANY)
    target_link_libraries(llvm INTERFACE ${CMAKE_BINARY_DIR}/${library}.lib)
    target_link_options(llvm INTERFACE LINKER:--delayload,${library}.dll)
endfunction()
load_on_demand(shell32 ILCreateFromPathW ILFree SHCreateItemFromIDList SHGetKnownFolderPath)
load_on_demand(ole32 CoCreateInstance CoInitializeEx CoTaskMemFree CoUninitialize)
