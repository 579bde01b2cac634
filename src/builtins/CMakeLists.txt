set(CLARION_PREBUILT_BUILTINS "" CACHE FILEPATH "The builtins.pack of another build of this source, to use as it is")
if(CLARION_PREBUILT_BUILTINS)
    configure_file(${CLARION_PREBUILT_BUILTINS} ${CLARION_SHARE_DIR}/builtins.pack COPYONLY)
    add_custom_target(builtins)
    return()
endif()

file(GLOB packer_sources CONFIGURE_DEPENDS ../compiler/pack/*.c)
add_executable(clarion-pack ${packer_sources})
target_link_libraries(clarion-pack PRIVATE compiler_support)

# Clang's full header declares every overload, so a call cannot fall on the wrong one of those defined so far.
# clarion-pack optimises. Without alias metadata, a builtin may access memory as any type.
set(clang_flags
    -cc1 -triple spir64-unknown-unknown -cl-std=CL3.0 -cl-ext=+all -finclude-default-header
    -D__opencl_c_named_address_space_builtins=1 -I${PROJECT_SOURCE_DIR}/src -Wall -Wextra -Werror
    -Wno-unused-parameter
    -O2 -disable-llvm-passes -disable-lifetime-markers -relaxed-aliasing -no-enable-noundef-analysis
    -discard-value-names -fno-ident -cl-fp32-correctly-rounded-divide-sqrt -emit-llvm-bc)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.cl)
foreach(source ${sources})
    string(REPLACE / - stem ${source})
    set(stem ${CMAKE_CURRENT_BINARY_DIR}/${stem})
    add_custom_command(
        OUTPUT ${stem}.bc
        COMMAND ${CLARION_CLANG} ${clang_flags} -dependency-file ${stem}.d -MT ${stem}.bc -o ${stem}.bc
                ${CMAKE_CURRENT_SOURCE_DIR}/${source}
        DEPENDS ${source}
        DEPFILE ${stem}.d
        VERBATIM)
    # A change to the support code that the packer shares with the compiler does not repack the library.
    add_custom_command(
        OUTPUT ${stem}.pack
        COMMAND ${CMAKE_COMMAND} -E env ASAN_OPTIONS=detect_leaks=0 $<TARGET_FILE:clarion-pack> part ${stem}.pack
                ${stem}.bc
        DEPENDS ${stem}.bc ${packer_sources} ../compiler/library/format.h
        VERBATIM)
    list(APPEND parts ${stem}.pack)
endforeach()

file(MAKE_DIRECTORY ${CLARION_SHARE_DIR})
add_custom_command(
    OUTPUT ${CLARION_SHARE_DIR}/builtins.pack
    COMMAND ${CMAKE_COMMAND} -E env ASAN_OPTIONS=detect_leaks=0 $<TARGET_FILE:clarion-pack> join
            ${CLARION_SHARE_DIR}/builtins.pack ${parts}
    DEPENDS ${parts}
    VERBATIM)
add_custom_target(builtins ALL DEPENDS ${CLARION_SHARE_DIR}/builtins.pack)
