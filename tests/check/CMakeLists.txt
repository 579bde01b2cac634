add_compile_options(-Wno-missing-field-initializers)
clarion_add_test_programs(${CMAKE_CURRENT_SOURCE_DIR})
if(WIN32)
    return()
endif()

add_executable(check-host support/host.c)
target_link_libraries(check-host PRIVATE OpenCL)
foreach(host check-host-jit check-host-exported-jit)
    add_executable(${host} support/host.c support/own_jit.c)
    target_link_libraries(${host} PRIVATE OpenCL)
endforeach()
set_target_properties(check-host-exported-jit PROPERTIES ENABLE_EXPORTS ON)
target_link_libraries(test-check-command PRIVATE test-command)
add_dependencies(test-check-command check-host check-host-jit check-host-exported-jit)

# Correct kernels raise no alarm, and give the same results.
clarion_add_test(check.random clarion run --check -- $<TARGET_FILE:random-kernels> --width 1 0-23)
clarion_add_test(check.random-debugged clarion run --debug -- $<TARGET_FILE:random-kernels> --width 1 100-111)
set_property(TEST check.random-debugged APPEND PROPERTY ENVIRONMENT TMPDIR=${CMAKE_CURRENT_BINARY_DIR})
# So do kernels that keep their lines, and are rehearsed.
clarion_add_test(check.random-profiled clarion profile -o ${CMAKE_CURRENT_BINARY_DIR}/random --
    $<TARGET_FILE:random-kernels> --rotate 200-207)
foreach(sample histogram sobel)
    clarion_add_test(check.${sample} clarion run --check -- $<TARGET_FILE:sample-${sample}>)
endforeach()
