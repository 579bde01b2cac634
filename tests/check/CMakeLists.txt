add_executable(check-host support/host.c)
target_link_libraries(check-host PRIVATE OpenCL)

add_compile_options(-Wno-missing-field-initializers)
clarion_add_test_programs(${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test-check-command PRIVATE test-command)
add_dependencies(test-check-command check-host)
