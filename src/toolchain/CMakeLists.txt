file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(toolchain STATIC ${sources})
target_link_libraries(toolchain PUBLIC os util)
