# These tests link a fake libcuda.so.1, so that is the one which the driver's dlopen finds, with or without a real one.
set(fake_folder ${CMAKE_BINARY_DIR}/tests/cuda/fake)
file(GLOB fake_sources CONFIGURE_DEPENDS fake/*.c)
add_library(fake-cuda SHARED ${fake_sources})
set_target_properties(fake-cuda PROPERTIES
    OUTPUT_NAME cuda SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${fake_folder} C_VISIBILITY_PRESET default)
target_include_directories(fake-cuda PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(fake-cuda PRIVATE pthread)
if(WIN32)
    set_target_properties(fake-cuda PROPERTIES OUTPUT_NAME nvcuda) # It lies beside the tests.
    target_link_libraries(fake-cuda PRIVATE test-posix)
else()
    target_link_options(fake-cuda INTERFACE LINKER:--disable-new-dtags) # a path that comes before LD_LIBRARY_PATH
endif()

clarion_add_test_programs(${CMAKE_CURRENT_SOURCE_DIR})
get_directory_property(programs BUILDSYSTEM_TARGETS)
list(REMOVE_ITEM programs fake-cuda)
foreach(program IN LISTS programs)
    target_link_libraries(${program} PRIVATE fake-cuda)
    set_target_properties(${program} PROPERTIES BUILD_RPATH_USE_ORIGIN ON)
endforeach()

if(WIN32)
    return()
endif()

add_library(fake-vendor SHARED fake/vendor/vendor.c)
set_target_properties(fake-vendor PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${fake_folder} C_VISIBILITY_PRESET default)
add_dependencies(test-cuda-loader fake-vendor)

# The API's own tests that launch no kernel also run on it.
foreach(name buffers built_in_kernels callbacks contexts events image_objects mipmaps platform shared_memory unified_memory yuv_images)
    clarion_add_test(cuda.api-${name} test-api-${name} "!(a_kernel_follows_*)")
    set_property(TEST cuda.api-${name} APPEND PROPERTY ENVIRONMENT LD_LIBRARY_PATH=${fake_folder} CLARION_TEST_DEVICE=gpu)
endforeach()

# The second GPU differs only in its shared memory, so the slower tests do without it.
set_property(TEST cuda.api-buffers cuda.api-events cuda.streams cuda.transfers APPEND PROPERTY ENVIRONMENT FAKE_CUDA_ONE_GPU=1)

# The machine's own GPUs stay away.
get_directory_property(tests TESTS)
set_property(TEST ${tests} APPEND PROPERTY ENVIRONMENT CLARION_GPU=cuda)
