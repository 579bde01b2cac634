# A sanitised driver would be slow to no purpose, and PoCL is not clean under the sanitisers.
if(NOT CLARION_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
    clarion_add_test(bench.results python3 ${CMAKE_CURRENT_SOURCE_DIR}/results.py ${CMAKE_BINARY_DIR}/bench)
    set_property(TEST bench.results APPEND PROPERTY ENVIRONMENT POCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/pocl-cache)
endif()
