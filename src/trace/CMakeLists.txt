# The command writes records too.
add_library(trace_writer STATIC writer.c)
target_link_libraries(trace_writer PUBLIC os)

file(GLOB trace_sources CONFIGURE_DEPENDS *.c)
list(FILTER trace_sources EXCLUDE REGEX "/(preload|writer)\\.c$")
add_library(clarion-trace MODULE ${trace_sources})
target_link_libraries(clarion-trace PRIVATE trace_writer util)
set_target_properties(clarion-trace PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CLARION_LIB_DIR})
if(WIN32)
    target_sources(clarion-trace PRIVATE windows/next.c)
    return()
endif()
target_sources(clarion-trace PRIVATE preload.c)
target_link_libraries(clarion-trace PRIVATE interposer)
# Our OpenCL functions must resolve to our own, not the loader's, and the fork and exit handlers must stay loaded.
target_link_options(clarion-trace PRIVATE LINKER:-Bsymbolic-functions LINKER:-z,nodelete)
