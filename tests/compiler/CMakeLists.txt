clarion_add_test_programs(${CMAKE_CURRENT_SOURCE_DIR})

find_program(CLARION_SPIRV_ASSEMBLER spirv-as REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS modules/*.spvasm)
configure_file(modules/handles.bin handles.bin COPYONLY)
foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    file(STRINGS ${source} version REGEX "^; Version: ")
    string(REGEX MATCH "1\\.[0-9]" version "${version} 1.4")
    add_custom_command(OUTPUT ${name}.spv DEPENDS ${source} VERBATIM
        COMMAND ${CLARION_SPIRV_ASSEMBLER} --target-env spv${version} -o ${name}.spv ${source})
    target_sources(test-compiler-spirv PRIVATE ${name}.spv)
endforeach()

# add_spir(NAME SOURCE TRIPLE [FLAG...])
function(add_spir name source triple)
    add_custom_command(OUTPUT ${name}.bc DEPENDS modules/${source} VERBATIM
        COMMAND ${CLARION_CLANG} -cc1 -triple ${triple}-unknown-unknown -emit-llvm-bc ${ARGN} -o ${name}.bc
                ${CMAKE_CURRENT_SOURCE_DIR}/modules/${source})
    target_sources(test-compiler-spir PRIVATE ${name}.bc)
endfunction()
add_spir(first first_spir.ll spir64)
add_spir(later later_spir.cl spir64 -finclude-default-header -fdeclare-opencl-builtins -O2)
add_spir(narrow later_spir.cl spir -finclude-default-header -fdeclare-opencl-builtins)
