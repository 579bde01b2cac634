add_executable(check-host support/host.c)
target_link_libraries(check-host PRIVATE OpenCL)

add_compile_options(-Wno-missing-field-initializers)
clarion_add_test_programs(${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test-check-command PRIVATE test-command)
add_dependencies(test-check-command check-host)

# Correct kernels raise no alarm, and give the same results.
clarion_add_test(check.random clarion run --check -- $<TARGET_FILE:random-kernels> --width 1 0-23)
clarion_add_test(check.random-debugged clarion run --debug -- $<TARGET_FILE:random-kernels> --width 1 100-111)
set_property(TEST check.random-debugged APPEND PROPERTY ENVIRONMENT TMPDIR=${CMAKE_CURRENT_BINARY_DIR})
foreach(sample histogram sobel)
    clarion_add_test(check.${sample} clarion run --check -- $<TARGET_FILE:sample-${sample}>)
endforeach()
