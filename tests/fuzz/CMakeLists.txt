# Each NAME.c is the program fuzz-NAME. In a build with the "fuzzer-no-link" sanitiser it is a libFuzzer program. In any
# other it is the test fuzz.NAME, which replays the seeds and damaged copies of them.
set(src ${PROJECT_SOURCE_DIR}/src)

# clarion_add_fuzzer(NAME SEED_PATTERN [SOURCE...])
function(clarion_add_fuzzer name seeds)
    add_executable(fuzz-${name} ${name}.c ${ARGN})
    target_include_directories(fuzz-${name} PRIVATE ${src})
    target_link_libraries(fuzz-${name} PRIVATE toolchain m)
    if(CLARION_SANITIZE MATCHES fuzzer)
        target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
    else()
        target_sources(fuzz-${name} PRIVATE replay.c)
        clarion_add_test(fuzz.${name} fuzz-${name} ${seeds})
    endif()
endfunction()

set(seeds ${CMAKE_CURRENT_SOURCE_DIR}/seeds)
clarion_add_fuzzer(options ${seeds}/options/*)
clarion_add_fuzzer(binary ${seeds}/binary/*)
if(WIN32)
    return() # The rest need fmemopen or the compiler, or take minutes under wine.
endif()

clarion_add_fuzzer(printf ${seeds}/printf/* ${src}/device/printf.c)
clarion_add_fuzzer(spirv ${CMAKE_BINARY_DIR}/tests/compiler/*.spv ${src}/compiler/spirv/module.c)
target_link_libraries(fuzz-spirv PRIVATE spirv_headers)

clarion_add_fuzzer(recording ${seeds}/recording/*)
target_link_libraries(fuzz-recording PRIVATE command)
