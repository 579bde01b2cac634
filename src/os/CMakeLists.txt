file(GLOB os_sources CONFIGURE_DEPENDS posix/*.c)
add_library(os STATIC ${os_sources})
