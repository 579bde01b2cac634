cmake_minimum_required(VERSION 3.25)
project(Clarion VERSION 0.1.0 LANGUAGES C)

set(CLARION_SANITIZE "" CACHE STRING "Sanitisers to build with, such as address,undefined or thread")
option(CLARION_COMMAND_ONLY "Build only the clarion command, which needs no LLVM" OFF)

if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE RelWithDebInfo CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# The build tree has the layout of an install, so that each program finds the others relative to its own file.
set(CLARION_BIN_DIR ${CMAKE_BINARY_DIR}/bin)
set(CLARION_LIB_DIR ${CMAKE_BINARY_DIR}/lib)
set(CLARION_LIBEXEC_DIR ${CMAKE_BINARY_DIR}/libexec/clarion)
set(CLARION_SHARE_DIR ${CMAKE_BINARY_DIR}/share/clarion)
set(CLARION_VENDORS_DIR ${CMAKE_BINARY_DIR}/vendors)

add_compile_definitions(_GNU_SOURCE CL_TARGET_OPENCL_VERSION=300 CLARION_VERSION="${PROJECT_VERSION}")
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(aarch64|arm)")
    # Compute as on x86. Here a char would be unsigned, and GCC would fuse a product with a sum.
    add_compile_options(-fsigned-char -ffp-contract=off)
endif()
if(CLARION_SANITIZE)
    add_compile_options(-fsanitize=${CLARION_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
    add_link_options(-fsanitize=${CLARION_SANITIZE})
endif()

enable_testing()
add_subdirectory(src)
if(NOT CLARION_COMMAND_ONLY)
    add_subdirectory(tests)
    add_subdirectory(samples)
endif()
