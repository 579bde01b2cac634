if(CLARION_SANITIZE OR CMAKE_CROSSCOMPILING)
    return()
endif()

# The toolchain finds its helpers from a program that is one folder deep in the build.
add_executable(ptx-check check.c)
set_target_properties(ptx-check PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests)
target_link_libraries(ptx-check PRIVATE test-support toolchain)
file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/programs)

find_program(CLARION_PTXAS ptxas PATHS /usr/local/cuda/bin)
get_property(other_tests GLOBAL PROPERTY CLARION_TESTS)
if(CLARION_PTXAS)
    set(assembler ${CLARION_PTXAS})
endif()
clarion_add_test(ptx.kernels ptx-check programs ${assembler})
set_tests_properties(ptx.kernels PROPERTIES DEPENDS "${other_tests}")
