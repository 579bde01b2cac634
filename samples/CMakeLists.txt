# Each NAME.c is a program, and a test. It reads its kernels from NAME.cl, which is copied beside it.
add_compile_options(-Wall -Wextra -Werror -ffp-contract=off)

add_library(sample-common STATIC common/sample.c)
target_link_libraries(sample-common PUBLIC OpenCL)

file(GLOB sources CONFIGURE_DEPENDS *.c)
foreach(source IN LISTS sources)
    get_filename_component(name ${source} NAME_WE)
    add_executable(sample-${name} ${source})
    set_target_properties(sample-${name} PROPERTIES OUTPUT_NAME ${name})
    target_link_libraries(sample-${name} PRIVATE sample-common)
    configure_file(${name}.cl ${name}.cl COPYONLY)
    clarion_add_test(samples.${name} sample-${name})
endforeach()
