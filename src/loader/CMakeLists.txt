# The command finds drivers by the same rules.
add_library(driver_search STATIC search.c)
target_link_libraries(driver_search PUBLIC os)
target_compile_definitions(driver_search PUBLIC
    OWN_DRIVER="lib/${CMAKE_SHARED_LIBRARY_PREFIX}clarion${CMAKE_SHARED_LIBRARY_SUFFIX}")

add_library(loader OBJECT EXCLUDE_FROM_ALL exports.c layers.c platforms.c routing.c)
target_link_libraries(loader PUBLIC driver_search)
foreach(version 1_0 1_1 1_2 2_0 2_1 2_2)
    target_compile_definitions(loader PRIVATE CL_USE_DEPRECATED_OPENCL_${version}_APIS)
endforeach()
if(NOT WIN32)
    return() # Every distribution has a loader.
endif()

# The SDK: the loader, its import libraries for mingw and for MSVC, and the headers.
add_library(OpenCL SHARED)
target_link_libraries(OpenCL PRIVATE loader driver_search)
set_target_properties(OpenCL PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY ${CLARION_BIN_DIR} ARCHIVE_OUTPUT_DIRECTORY ${CLARION_LIB_DIR})
# lld writes an import library in Microsoft's own format.
add_custom_command(TARGET OpenCL POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E copy $<TARGET_LINKER_FILE:OpenCL> ${CLARION_LIB_DIR}/OpenCL.lib
    BYPRODUCTS ${CLARION_LIB_DIR}/OpenCL.lib
    VERBATIM)

file(GLOB headers CONFIGURE_DEPENDS ${CLARION_WINDOWS_LIBRARIES}/include/CL/*)
file(COPY ${headers} DESTINATION ${CMAKE_BINARY_DIR}/include/CL)
