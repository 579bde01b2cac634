# What `cmake --install` takes on Windows. The parts find each other by relative paths, so the layout is fixed.
add_executable(clarion-register register.c)
target_compile_options(clarion-register PRIVATE -Wall -Wextra -Wconversion -Werror)
target_include_directories(clarion-register PRIVATE ${PROJECT_SOURCE_DIR}/src)
target_link_libraries(clarion-register PRIVATE driver_search)
set_target_properties(clarion-register PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CLARION_BIN_DIR})

install(TARGETS clarion clarion-register OpenCL clarion-trace
    RUNTIME DESTINATION bin LIBRARY DESTINATION lib ARCHIVE DESTINATION lib)
install(FILES ${CLARION_LIB_DIR}/OpenCL.lib DESTINATION lib)
install(DIRECTORY ${CMAKE_BINARY_DIR}/include DESTINATION .)
if(TARGET driver)
    install(TARGETS driver RUNTIME DESTINATION lib)
endif()

set(documents share/doc/clarion)
install(FILES ../../README.md ../../CHANGELOG.md ../../LICENSE copyright DESTINATION ${documents})
install(FILES ../../bench/README.md DESTINATION ${documents}/bench)
install(DIRECTORY ../../docs DESTINATION ${documents})
install(DIRECTORY ../../samples DESTINATION ${documents} PATTERN build EXCLUDE)
install(FILES ${CLARION_WINDOWS_LIBRARIES}/licences/Jansson /usr/share/common-licenses/Apache-2.0
    DESTINATION ${documents}/licences)

function(install_licence package name)
    install(FILES /usr/share/doc/${package}/copyright DESTINATION ${documents}/licences RENAME ${name})
endfunction()
install_licence(libxxhash-dev xxHash)
install_licence(mingw-w64-common mingw-w64)
if(TARGET clarion-cc)
    install(TARGETS clarion-cc RUNTIME DESTINATION libexec/clarion)
    install_licence(llvm-22 LLVM)
    install_licence(spirv-headers SPIRV-Headers)
endif()
