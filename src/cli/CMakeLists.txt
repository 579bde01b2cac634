find_library(CLARION_JANSSON_LIBRARY jansson REQUIRED)

file(GLOB_RECURSE embedded_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR}
    *.cl *.css *.html *.js new/project/* verify/standalone/*)
list(REMOVE_DUPLICATES embedded_files)
add_custom_command(
    OUTPUT embedded_files.c
    COMMAND ${CMAKE_COMMAND} -DOUTPUT=${CMAKE_CURRENT_BINARY_DIR}/embedded_files.c "-DFILES=${embedded_files}" -P embed.cmake
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    DEPENDS embed.cmake ${embedded_files}
    VERBATIM)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/build/(no_)?analysis.c$|/(cli|new/project)/main.c$")
if(WIN32)
    list(FILTER sources EXCLUDE REGEX "/cli/doctor/linux/")
else()
    list(FILTER sources EXCLUDE REGEX "/cli/doctor/windows/")
endif()
add_library(command STATIC ${sources} embedded_files.c)
add_executable(clarion main.c)
target_link_libraries(clarion PRIVATE command)
set_target_properties(clarion PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CLARION_BIN_DIR})
target_compile_definitions(command PUBLIC _FILE_OFFSET_BITS=64)
target_compile_definitions(command PRIVATE TRACE_LIBRARY="lib/$<TARGET_FILE_NAME:clarion-trace>")
target_link_libraries(command PUBLIC driver_search util trace_writer ${CLARION_JANSSON_LIBRARY} ${CMAKE_DL_LIBS} m)

if(TARGET toolchain)
    target_sources(command PRIVATE build/analysis.c)
    target_link_libraries(command PUBLIC toolchain)
else()
    target_sources(command PRIVATE build/no_analysis.c)
endif()
