file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_executable(random-kernels ${sources})
target_compile_options(random-kernels PRIVATE -Wno-missing-field-initializers)
target_compile_definitions(random-kernels PRIVATE CLANG_PATH="${CLARION_CLANG}")
target_link_libraries(random-kernels PRIVATE test-support ${CMAKE_DL_LIBS})
set_source_files_properties(reference.c PROPERTIES
    COMPILE_DEFINITIONS HOST_PRELUDE_PATH="${CMAKE_CURRENT_SOURCE_DIR}/host_prelude.h"
    OBJECT_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/host_prelude.h)

# Several tests, so that they can run side by side.
foreach(seeds 0-39 40-119 120-199)
    clarion_add_test(random.${seeds} random-kernels --rotate ${seeds})
endforeach()
clarion_add_test(random.constants random-kernels --rotate 200-239)
set_property(TEST random.constants APPEND PROPERTY ENVIRONMENT CLARION_CONSTANTS_FROM=1 CLARION_STREAM_FROM=1)
clarion_add_test(random.gpu random-kernels --device gpu --rotate 0-319)
