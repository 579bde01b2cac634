set(CLARION_PLAIN_COMPILER "" CACHE PATH "A build of this source without sanitisers, for a build with them to borrow from")

include(spirv/names.cmake)

if(CLARION_PLAIN_COMPILER AND CLARION_SANITIZE STREQUAL thread)
    # The compiler has no threads.
    set(plain ${CLARION_PLAIN_COMPILER}/libexec/clarion/clarion-cc)
    add_custom_command(OUTPUT ${CLARION_LIBEXEC_DIR}/clarion-cc DEPENDS ${plain}
                       COMMAND ${CMAKE_COMMAND} -E copy ${plain} ${CLARION_LIBEXEC_DIR}/clarion-cc)
    add_custom_target(clarion-cc ALL DEPENDS ${CLARION_LIBEXEC_DIR}/clarion-cc)
    return()
endif()

# The C++ takes as long to build as all the rest, and is never instrumented.
if(CLARION_PLAIN_COMPILER)
    add_library(compiler_cxx STATIC IMPORTED)
    set_target_properties(compiler_cxx PROPERTIES IMPORTED_LINK_INTERFACE_LANGUAGES CXX
                          IMPORTED_LOCATION ${CLARION_PLAIN_COMPILER}/src/compiler/libcompiler_cxx.a)
    target_link_libraries(compiler_cxx INTERFACE clang)
else()
    file(GLOB_RECURSE cxx_sources CONFIGURE_DEPENDS *.cpp)
    add_library(compiler_cxx STATIC ${cxx_sources})
    target_link_libraries(compiler_cxx PUBLIC clang)
endif()

# Shared with the tool that packs the builtin library.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(compiler_support STATIC ${support_sources})
target_link_libraries(compiler_support PUBLIC os compiler_cxx)

file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS *.c)
list(FILTER compiler_sources EXCLUDE REGEX "/(support|pack)/[^/]*$")
add_executable(clarion-cc ${compiler_sources})
target_link_libraries(clarion-cc PRIVATE compiler_support spirv_headers util jansson)
add_dependencies(clarion-cc builtins)
set_target_properties(clarion-cc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CLARION_LIBEXEC_DIR})
set_source_files_properties(clang/source.c PROPERTIES COMPILE_DEFINITIONS
                            CLANG_RESOURCES="${CLARION_LLVM_LIB_DIR}/clang/22")
set(pack ${CLARION_SHARE_DIR}/builtins.pack)
set_source_files_properties(library/library.c PROPERTIES COMPILE_DEFINITIONS BUILTINS_PACK="${pack}"
                            OBJECT_DEPENDS ${pack})

# The cache knows the compiler by this.
target_link_options(clarion-cc PRIVATE LINKER:--build-id)
