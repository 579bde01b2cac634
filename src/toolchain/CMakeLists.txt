find_program(CLARION_CLANG NAMES clang-19 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(toolchain STATIC ${sources})
target_link_libraries(toolchain PUBLIC os util)
set_source_files_properties(tools.c PROPERTIES COMPILE_DEFINITIONS CLANG_PATH="${CLARION_CLANG}")
