# This folder also builds alone, against any OpenCL loader.
cmake_minimum_required(VERSION 3.21)
project(ClarionSamples LANGUAGES C)
if(PROJECT_IS_TOP_LEVEL)
    add_compile_definitions(CL_TARGET_OPENCL_VERSION=120)
    add_compile_options(-O2)
else()
    add_compile_definitions(CL_USE_DEPRECATED_OPENCL_1_2_APIS)
    add_compile_options(-Wall -Wextra -Werror)
endif()
add_compile_options(-ffp-contract=off)

set(pictures ${PROJECT_BINARY_DIR}/pictures)
file(MAKE_DIRECTORY ${pictures})

add_library(sample-common STATIC common/matrix.c common/picture.c common/sample.c)
target_include_directories(sample-common PUBLIC .)
target_link_libraries(sample-common PUBLIC OpenCL png m pthread)
add_custom_target(samples)

# add_sample(SOURCE [LIBRARY...]): from NAME.c, the target sample-NAME, the program NAME and the test samples.NAME.
function(add_sample source)
    get_filename_component(name ${source} NAME_WE)
    add_executable(sample-${name} ${source})
    set_target_properties(sample-${name} PROPERTIES OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
    target_link_libraries(sample-${name} PRIVATE sample-common ${ARGN})
    add_dependencies(samples sample-${name})
    if(NOT PROJECT_IS_TOP_LEVEL)
        clarion_add_test(samples.${name} sample-${name})
        set_tests_properties(samples.${name} PROPERTIES WORKING_DIRECTORY ${pictures})
    endif()
endfunction()

# A sample reads its kernels from beside its executable.
file(GLOB kernels CONFIGURE_DEPENDS */*.cl)
foreach(kernel IN LISTS kernels)
    configure_file(${kernel} . COPYONLY)
endforeach()

file(GLOB sources CONFIGURE_DEPENDS first_steps/*.c compute/*.c pictures/*.c)
foreach(source IN LISTS sources)
    add_sample(${source})
endforeach()
