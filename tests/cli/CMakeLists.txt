# clarion_add_test_driver(NAME SOURCE [DEFINITION...]): build/tests/cli/drivers/libNAME.so, and NAME.icd beside it.
set(drivers ${CMAKE_BINARY_DIR}/tests/cli/drivers)
add_custom_target(test-drivers)
function(clarion_add_test_driver name source)
    add_library(test-driver-${name} SHARED drivers/${source})
    set_target_properties(test-driver-${name} PROPERTIES
        OUTPUT_NAME ${name} LIBRARY_OUTPUT_DIRECTORY ${drivers} C_VISIBILITY_PRESET default)
    target_compile_definitions(test-driver-${name} PRIVATE ${ARGN})
    target_link_options(test-driver-${name} PRIVATE LINKER:-Bsymbolic)
    file(GENERATE OUTPUT ${drivers}/${name}.icd CONTENT "$<TARGET_FILE:test-driver-${name}>\n")
    add_dependencies(test-drivers test-driver-${name})
endfunction()

clarion_add_test_driver(embedded board.c FAULT=NO_FAULT)
clarion_add_test_driver(crashing board.c FAULT=CRASHES)
clarion_add_test_driver(hanging board.c FAULT=HANGS)
clarion_add_test_driver(refusing board.c FAULT=REFUSES_DEVICES)
clarion_add_test_driver(nearest altered.c FAULT=FILTERS_BY_NEAREST REAL_DRIVER="$<TARGET_FILE:driver>")
clarion_add_test_driver(stuck altered.c FAULT=LAUNCH_HANGS REAL_DRIVER="$<TARGET_FILE:driver>")
clarion_add_test_driver(cuda-stub cuda_stub.c)

# A driver that needs a symbol version which only the newer of two libraries of one name has. Neither is on its path.
foreach(version 1 2)
    clarion_add_test_driver(runtime${version} runtime.c)
    set_target_properties(test-driver-runtime${version} PROPERTIES
        OUTPUT_NAME runtime LIBRARY_OUTPUT_DIRECTORY ${drivers}/runtime${version})
    file(GENERATE OUTPUT runtime${version}.map CONTENT "RUNTIME_${version} { global: runtime_start; };\n")
    target_link_options(test-driver-runtime${version} PRIVATE
        LINKER:--version-script=${CMAKE_CURRENT_BINARY_DIR}/runtime${version}.map)
endforeach()
clarion_add_test_driver(dependent board.c FAULT=NO_FAULT NEEDS_RUNTIME)
target_link_libraries(test-driver-dependent PRIVATE test-driver-runtime2)
set_target_properties(test-driver-dependent PROPERTIES SKIP_BUILD_RPATH ON)

add_executable(list-platforms support/list_platforms.c)
target_link_libraries(list-platforms PRIVATE OpenCL)

add_executable(workload support/workload.c)
target_link_libraries(workload PRIVATE OpenCL)
add_executable(workload-dlopen support/workload.c)
target_compile_definitions(workload-dlopen PRIVATE OPENS_LIBRARY)

# Plug-ins with a loader inside: one that has no layers, and one that has, but that preloading cannot get in front of.
add_executable(plug-in-host support/plug_in_host.c)
foreach(name old-loader new-loader)
    add_library(${name} MODULE support/workload.c support/own_loader.c)
    target_compile_definitions(${name} PRIVATE IS_PLUG_IN)
    set_target_properties(${name} PROPERTIES C_VISIBILITY_PRESET default)
    add_dependencies(plug-in-host ${name})
endforeach()
target_compile_definitions(new-loader PRIVATE HAS_LAYERS)
target_link_options(new-loader PRIVATE LINKER:-Bsymbolic)

add_library(test-command STATIC support/command.c)
target_compile_definitions(test-command PRIVATE TEST_BUILD_DIR="${CMAKE_BINARY_DIR}")
target_link_libraries(test-command PUBLIC test-support ${CLARION_JANSSON_LIBRARY})
add_dependencies(test-command clarion clarion-trace list-platforms workload workload-dlopen plug-in-host test-drivers)
# A program that loads a sanitised driver must be sanitised too.
if(CLARION_SANITIZE)
    add_compile_definitions(SANITISER_FLAG="-fsanitize=${CLARION_SANITIZE}")
else()
    add_compile_definitions(SANITISER_FLAG="-fno-sanitize=all")
endif()
add_compile_definitions(HAS_POCL=$<NOT:$<BOOL:${CMAKE_CROSSCOMPILING}>>)
link_libraries(test-command)
clarion_add_test_programs(${CMAKE_CURRENT_SOURCE_DIR})
add_dependencies(test-cli-doctor fake-cuda)
target_link_libraries(test-cli-profile PRIVATE trace_writer)
target_compile_definitions(test-cli-profile PRIVATE DATA="${CMAKE_CURRENT_SOURCE_DIR}/data")

# Sanitised builds cannot be installed.
set_tests_properties(cli.installed PROPERTIES LABELS unsanitised)
