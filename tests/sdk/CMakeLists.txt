# The command, the loader and the packages for Windows, under wine. They change the registry, so they have a prefix of
# their own, and take turns.
add_compile_options(-Wall -Wextra -Werror)
add_compile_definitions(CL_USE_DEPRECATED_OPENCL_1_1_APIS CL_USE_DEPRECATED_OPENCL_1_2_APIS)
add_library(sdk-driver MODULE windows/driver.c)
add_library(sdk-layer MODULE windows/layer.c)
add_library(sdk-runtime SHARED windows/runtime.c)
add_library(sdk-dependent MODULE windows/driver.c)
target_compile_definitions(sdk-dependent PRIVATE NEEDS_RUNTIME)
target_link_libraries(sdk-dependent PRIVATE sdk-runtime)
add_executable(sdk-application windows/application.c)
target_link_libraries(sdk-application PRIVATE OpenCL)
add_executable(sdk-adapter windows/adapter.c)
target_link_libraries(sdk-adapter PRIVATE setupapi)

set(environment WINEPREFIX=${CMAKE_CURRENT_BINARY_DIR}/wine CLARION_TEST_BUILD=${CMAKE_BINARY_DIR}
    CLARION_TEST_LLVM=${CLARION_HOST_LLVM} PYTHONDONTWRITEBYTECODE=1)
add_test(NAME sdk.start_wine COMMAND ${PROJECT_SOURCE_DIR}/tools/windows/wine.sh --start)
add_test(NAME sdk.stop_wine COMMAND ${PROJECT_SOURCE_DIR}/tools/windows/wine.sh --stop)
set_tests_properties(sdk.start_wine PROPERTIES ENVIRONMENT "${environment}" FIXTURES_SETUP sdk_wine)
set_tests_properties(sdk.stop_wine PROPERTIES ENVIRONMENT "${environment}" FIXTURES_CLEANUP sdk_wine)

set(subjects loader command doctor project)
if(TARGET driver)
    list(APPEND subjects packages)
endif()
if(TARGET clarion-cc)
    list(APPEND subjects kernels)
endif()
foreach(subject IN LISTS subjects)
    add_test(NAME sdk.${subject} COMMAND python3 -m unittest --verbose ${subject}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
    set_tests_properties(sdk.${subject} PROPERTIES
        ENVIRONMENT "${environment}" FIXTURES_REQUIRED sdk_wine RESOURCE_LOCK sdk_wine TIMEOUT 900)
endforeach()
