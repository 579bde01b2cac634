# Each tests/AREA/NAME.c is a program, and the CTest test AREA.NAME. An area with a CMakeLists.txt of its own calls
# the functions below itself.
add_compile_options(-Wall -Wextra -Werror)
add_compile_definitions(CL_USE_DEPRECATED_OPENCL_1_0_APIS CL_USE_DEPRECATED_OPENCL_1_1_APIS
    CL_USE_DEPRECATED_OPENCL_1_2_APIS CL_USE_DEPRECATED_OPENCL_2_2_APIS)
if(CLARION_SANITIZE MATCHES undefined)
    add_compile_options(-fno-sanitize=shift-base) # Khronos's cl_half_to_float shifts into an int's sign.
endif()

if(WIN32)
    include(windows/setup.cmake)
else()
    add_compile_definitions(FREE_ALIGNED=free) # for what posix_memalign gives
    set(CLARION_AREAS_LEFT_OUT windows)
    set(CLARION_TESTS_LEFT_OUT none)
endif()

string(TOLOWER ${CMAKE_SYSTEM_NAME} system)
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c support/${system}/*.c)
add_library(test-support STATIC ${support_sources})
target_include_directories(test-support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR} ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test-support PUBLIC cmocka OpenCL m pthread)

# clarion_add_test(NAME COMMAND...): runs a command with this build as its only OpenCL driver.
function(clarion_add_test name)
    add_test(NAME ${name} COMMAND ${ARGN})
    set(environment OCL_ICD_VENDORS=${CLARION_VENDORS_DIR} CLARION_CACHE_DIR=${CMAKE_BINARY_DIR}/test-cache)
    if(NOT CLARION_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
        list(APPEND environment CLARION_TEST_PROGRAMS=${CMAKE_BINARY_DIR}/tests/ptx/programs)
    endif()
    list(APPEND environment ${CLARION_TEST_ENVIRONMENT})
    set_property(GLOBAL APPEND PROPERTY CLARION_TESTS ${name})
    set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" SKIP_RETURN_CODE 77 TIMEOUT 600)
    # GCC 12's leak checker can misjudge the size of a loaded library's thread-local block, and then crashes.
    set_tests_properties(${name} PROPERTIES
        ENVIRONMENT_MODIFICATION ASAN_OPTIONS=path_list_append:intercept_tls_get_addr=0)
    set_property(TEST ${name} APPEND PROPERTY ENVIRONMENT_MODIFICATION
        TSAN_OPTIONS=path_list_append:suppressions=${CMAKE_SOURCE_DIR}/tests/support/thread_sanitiser.txt)
endfunction()

# clarion_use_software_opengl(TEST...): the same renderer on every machine, with no threads or files of its own.
function(clarion_use_software_opengl)
    set_property(TEST ${ARGN} APPEND PROPERTY ENVIRONMENT
        LIBGL_ALWAYS_SOFTWARE=1 LP_NUM_THREADS=0 MESA_SHADER_CACHE_DISABLE=true)
    # Mesa leaks when it is unloaded, and by then it has no name for a suppression to match.
    set_property(TEST ${ARGN} APPEND PROPERTY ENVIRONMENT LSAN_OPTIONS=detect_leaks=0)
endfunction()

# clarion_add_test_programs(FOLDER): makes the target test-AREA-NAME and the test AREA.NAME from each FOLDER/NAME.c.
function(clarion_add_test_programs folder)
    get_filename_component(area ${folder} NAME)
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.c)
    foreach(source IN LISTS sources)
        get_filename_component(name ${source} NAME_WE)
        if("${area}.${name}" MATCHES "^(${CLARION_TESTS_LEFT_OUT})$")
            continue()
        endif()
        set(target test-${area}-${name})
        add_executable(${target} ${source})
        set_target_properties(${target} PROPERTIES
            OUTPUT_NAME ${name} RUNTIME_OUTPUT_DIRECTORY ${CMAKE_BINARY_DIR}/tests/${area})
        target_compile_definitions(${target} PRIVATE TEST_SOURCE_DIR="${folder}" TEST_BUILD_DIR="${CMAKE_BINARY_DIR}")
        target_link_libraries(${target} PRIVATE test-support)
        clarion_add_test(${area}.${name} ${target})
    endforeach()
endfunction()

file(GLOB areas CONFIGURE_DEPENDS *)
list(FILTER areas EXCLUDE REGEX "/(board|emulation|ptx|sdk|support|${CLARION_AREAS_LEFT_OUT})$")
foreach(area IN LISTS areas)
    if(EXISTS ${area}/CMakeLists.txt)
        add_subdirectory(${area})
    elseif(IS_DIRECTORY ${area})
        clarion_add_test_programs(${area})
    endif()
endforeach()
if(WIN32)
    return()
endif()
target_compile_definitions(test-builtins-declared PRIVATE CLANG_PATH="${CLARION_CLANG}")
target_link_libraries(test-toolchain-worker PRIVATE os)
add_subdirectory(ptx) # Last, since it follows the other tests.

if(CLARION_QEMU)
    # The other emulated tests borrow the host's clarion-cc, and have the usual page size.
    clarion_add_test(emulation.compiler test-compiler-variables)
    set_property(TEST emulation.compiler APPEND PROPERTY ENVIRONMENT CLARION_TEST_EMULATE_COMPILER=1 CLARION_CACHE=0)
    clarion_add_test(emulation.large_pages.buffers test-api-buffers)
    clarion_add_test(emulation.large_pages.launch test-api-launch)
    clarion_add_test(emulation.large_pages.profile test-cli-profile records_by_*)
    foreach(name buffers launch profile)
        set_property(TEST emulation.large_pages.${name} APPEND PROPERTY ENVIRONMENT QEMU_PAGESIZE=65536)
    endforeach()
endif()
