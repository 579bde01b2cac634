# A sanitised driver would be slow to no purpose, and PoCL is not clean under the sanitisers.
if(NOT CLARION_SANITIZE AND NOT CMAKE_CROSSCOMPILING)
    foreach(name IN ITEMS results descriptions)
        clarion_add_test(bench.${name} python3 ${CMAKE_CURRENT_SOURCE_DIR}/${name}.py ${CMAKE_BINARY_DIR}/bench)
    endforeach()
    set_property(TEST bench.results APPEND PROPERTY ENVIRONMENT POCL_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/pocl-cache)
endif()
