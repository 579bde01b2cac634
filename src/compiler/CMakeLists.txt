find_program(CLARION_LLVM_CONFIG NAMES llvm-config-19 REQUIRED)
foreach(query includedir libdir bindir)
    execute_process(COMMAND ${CLARION_LLVM_CONFIG} --${query} OUTPUT_VARIABLE llvm_${query}
                    OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
endforeach()
set(CLARION_LLVM_BIN_DIR ${llvm_bindir} CACHE INTERNAL "")
find_library(CLARION_LLVM_LIBRARY NAMES LLVM-19 HINTS ${llvm_libdir} REQUIRED)

# Shared with the tool that packs the builtin library.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.c)
add_library(compiler_support STATIC ${support_sources})
target_include_directories(compiler_support SYSTEM PUBLIC ${llvm_includedir})
target_link_libraries(compiler_support PUBLIC os)

include(spirv/names.cmake)

file(GLOB_RECURSE compiler_sources CONFIGURE_DEPENDS *.c)
list(FILTER compiler_sources EXCLUDE REGEX "/(support|pack)/[^/]*$")
add_executable(clarion-cc ${compiler_sources})
target_link_libraries(clarion-cc PRIVATE compiler_support spirv_headers util jansson)
add_dependencies(clarion-cc builtins)
set_target_properties(clarion-cc PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CLARION_LIBEXEC_DIR})

# Loading libLLVM.so takes four times as long as all the rest of linking a small program, and each kernel pays it again.
option(CLARION_STATIC_LLVM "Link LLVM into clarion-cc, which then starts faster but is much larger" ON)
if(CLARION_STATIC_LLVM)
    execute_process(COMMAND ${CLARION_LLVM_CONFIG} --link-static --libfiles all-targets bitwriter irreader linker passes
                    OUTPUT_VARIABLE llvm_archives OUTPUT_STRIP_TRAILING_WHITESPACE COMMAND_ERROR_IS_FATAL ANY)
    separate_arguments(llvm_archives UNIX_COMMAND ${llvm_archives})
    target_link_libraries(clarion-cc PRIVATE ${llvm_archives} stdc++ z zstd m)
    target_link_options(clarion-cc PRIVATE -no-pie LINKER:--gc-sections)
else()
    target_link_libraries(clarion-cc PRIVATE ${CLARION_LLVM_LIBRARY} m)
endif()
