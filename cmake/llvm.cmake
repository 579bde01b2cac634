# Finds LLVM and clang: Debian's, or those under CMAKE_PREFIX_PATH, or those of -DCLARION_LLVM_22_CONFIG=.../llvm-config.
function(is_llvm_22 result program)
    execute_process(COMMAND ${program} --version OUTPUT_VARIABLE version)
    if(NOT version MATCHES "^22\\.")
        set(${result} FALSE PARENT_SCOPE)
    endif()
endfunction()
find_program(CLARION_LLVM_22_CONFIG NAMES llvm-config-22 llvm-config NAMES_PER_DIR VALIDATOR is_llvm_22 REQUIRED)

function(ask_llvm result)
    execute_process(COMMAND ${CLARION_LLVM_22_CONFIG} ${ARGN} OUTPUT_VARIABLE answer OUTPUT_STRIP_TRAILING_WHITESPACE
                    COMMAND_ERROR_IS_FATAL ANY)
    string(REPLACE ".a /" ".a;/" answer "${answer}")
    set(${result} ${answer} PARENT_SCOPE)
endfunction()
ask_llvm(CLARION_LLVM_INCLUDE_DIR --includedir)
ask_llvm(CLARION_LLVM_LIB_DIR --libdir)
ask_llvm(CLARION_LLVM_BIN_DIR --bindir)
set(CLARION_CLANG ${CLARION_LLVM_BIN_DIR}/clang)

# The shared libraries take longer to load than a small program takes to compile.
option(CLARION_STATIC_LLVM "Link LLVM and clang into clarion-cc, which then needs neither at run time" ON)
add_library(llvm INTERFACE)
add_library(clang INTERFACE)
target_include_directories(llvm SYSTEM INTERFACE ${CLARION_LLVM_INCLUDE_DIR})
if(CLARION_STATIC_LLVM)
    ask_llvm(archives --link-static --libfiles x86codegen x86asmparser aarch64codegen aarch64asmparser nvptx bitwriter
             linker passes coverage frontenddriver frontendhlsl frontendopenmp option windowsdriver)
    target_link_libraries(llvm INTERFACE ${archives} z zstd m)
    foreach(part CodeGen Frontend Options Parse Serialization Sema APINotes Edit AnalysisLifetimeSafety Analysis
                 ASTMatchers AST Support Lex Basic)
        target_link_libraries(clang INTERFACE ${CLARION_LLVM_LIB_DIR}/libclang${part}.a)
    endforeach()
    target_link_options(llvm INTERFACE -no-pie -static-libstdc++ -static-libgcc LINKER:--gc-sections)
else()
    find_library(CLARION_SHARED_LLVM NAMES LLVM-22 HINTS ${CLARION_LLVM_LIB_DIR} REQUIRED)
    find_library(CLARION_SHARED_CLANG NAMES libclang-cpp.so.22.1 HINTS ${CLARION_LLVM_LIB_DIR} REQUIRED)
    target_link_libraries(llvm INTERFACE ${CLARION_SHARED_LLVM})
    target_link_libraries(clang INTERFACE ${CLARION_SHARED_CLANG})
endif()
target_link_libraries(clang INTERFACE llvm)

# GNU ld takes ten times as long.
if(EXISTS ${CLARION_LLVM_BIN_DIR}/ld.lld AND NOT CMAKE_CROSSCOMPILING)
    target_link_options(llvm INTERFACE -B${CLARION_LLVM_BIN_DIR} -fuse-ld=lld)
    # This gathers the thousands of constructors, which would else make the start touch pages all over the file.
    target_link_options(llvm INTERFACE LINKER:-z,keep-text-section-prefix)
endif()
