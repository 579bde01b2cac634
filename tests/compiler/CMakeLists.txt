clarion_add_test_programs(${CMAKE_CURRENT_SOURCE_DIR})

find_program(CLARION_SPIRV_ASSEMBLER spirv-as REQUIRED)
file(GLOB sources CONFIGURE_DEPENDS modules/*.spvasm)
foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    add_custom_command(OUTPUT ${name}.spv DEPENDS ${source} VERBATIM
        COMMAND ${CLARION_SPIRV_ASSEMBLER} --target-env spv1.4 -o ${name}.spv ${source})
    target_sources(test-compiler-spirv PRIVATE ${name}.spv)
endforeach()
