file(GLOB util_sources CONFIGURE_DEPENDS *.c)
add_library(util STATIC ${util_sources})
target_link_libraries(util PUBLIC os)
