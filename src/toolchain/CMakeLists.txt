find_program(CLARION_CLANG NAMES clang-19 REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(toolchain STATIC ${sources})
target_link_libraries(toolchain PUBLIC util)
set_source_files_properties(tools.c PROPERTIES COMPILE_DEFINITIONS CLANG_PATH="${CLARION_CLANG}")

add_executable(clarion-guard guard/main.c)
target_link_libraries(clarion-guard PRIVATE util)
set_target_properties(clarion-guard PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CLARION_LIBEXEC_DIR})
add_dependencies(toolchain clarion-guard)
