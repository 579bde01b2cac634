# Shared with the tool that packs the builtin library.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c support/*.cpp)
add_library(compiler_support STATIC ${support_sources})
target_link_libraries(compiler_support PUBLIC os llvm)

include(spirv/names.cmake)

file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS *.c *.cpp)
list(FILTER compiler_sources EXCLUDE REGEX "/(support|pack)/[^/]*$")
add_executable(clarion-cc ${compiler_sources})
target_link_libraries(clarion-cc PRIVATE compiler_support spirv_headers util jansson clang)
add_dependencies(clarion-cc builtins)
set_target_properties(clarion-cc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CLARION_LIBEXEC_DIR})
set_source_files_properties(clang/source.c PROPERTIES COMPILE_DEFINITIONS
                            CLANG_RESOURCES="${CLARION_LLVM_LIB_DIR}/clang/22")
set(pack ${CLARION_SHARE_DIR}/builtins.pack)
set_source_files_properties(library/library.c PROPERTIES COMPILE_DEFINITIONS BUILTINS_PACK="${pack}"
                            OBJECT_DEPENDS ${pack})

# The cache knows the compiler by this.
target_link_options(clarion-cc PRIVATE LINKER:--build-id)
