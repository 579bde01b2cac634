find_library(CLARION_JANSSON_LIBRARY jansson REQUIRED)

file(GLOB_RECURSE embedded_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cl *.css *.html *.js verify/standalone/*)
add_custom_command(
    OUTPUT embedded_files.c
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/embedded_files.c "-DFILES=${embedded_files}" -P embed.cmake
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS embed.cmake ${embedded_files}
    VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/build/(no_)?analysis.c$")
add_executable(clarion ${sources} embedded_files.c)
set_target_properties(clarion PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CLARION_BIN_DIR})
target_compile_definitions(clarion PRIVATE _FILE_OFFSET_BITS=64)
target_link_libraries(clarion PRIVATE util trace_writer ${CLARION_JANSSON_LIBRARY} ${CMAKE_DL_LIBS} m pthread)

if(TARGET toolchain)
    target_sources(clarion PRIVATE build/analysis.c ../device/cpu/machine.c)
    target_link_libraries(clarion PRIVATE toolchain)
else()
    target_sources(clarion PRIVATE build/no_analysis.c)
endif()
