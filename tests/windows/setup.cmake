# How the tests are built for Windows, and run under wine.

# These are about Linux, or need its programs.
set(CLARION_AREAS_LEFT_OUT "bench|cli|mpi|packages|piglit|random|vulkan")
string(JOIN | CLARION_TESTS_LEFT_OUT
    "api.(endurance|host_threads|out_of_memory|process)" builtins.declared check.command "cuda.(devices|loader)"
    "toolchain.(cache_faults|cache_sharing|host|killing|loading|worker)")
if(NOT TARGET clarion-cc)
    # In the other areas, a test is skipped when it comes to make a program.
    string(APPEND CLARION_AREAS_LEFT_OUT "|builtins|check|compiler|gl|gpu|toolchain|vectoriser")
    string(APPEND CLARION_TESTS_LEFT_OUT "|api.(built_in_kernels|device_queues|kernel|launch|program|variants)|cuda.(children|choices|launches|replays)")
    string(APPEND CLARION_TESTS_LEFT_OUT "|windows.kernels")
endif()

# Wine's Vulkan would start a desktop for each test.
set(CLARION_TEST_ENVIRONMENT WINEPATH=${CLARION_BIN_DIR} WINEDLLOVERRIDES=vulkan-1=d
    CLARION_TEST_SKIP=${CMAKE_CURRENT_LIST_DIR}/skipped.txt)
set(CLARION_TEST_ENVIRONMENT ${CLARION_TEST_ENVIRONMENT} PARENT_SCOPE)

# What the tests use of POSIX.
set(posix ${CMAKE_CURRENT_SOURCE_DIR}/support/windows/posix)
include_directories(BEFORE SYSTEM ${posix})
add_compile_options("SHELL:-include ${posix}/posix.h")
set_source_files_properties(support/windows/process.c PROPERTIES
    COMPILE_DEFINITIONS HAS_COMPILER=$<TARGET_EXISTS:clarion-cc>)
add_library(test-posix STATIC ${posix}/posix.c ${posix}/maths.c)
target_include_directories(test-posix PUBLIC ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(test-posix PUBLIC os quadmath)
link_libraries(test-posix)
