if(WIN32)
    file(GLOB os_sources CONFIGURE_DEPENDS windows/*.c)
    add_library(os STATIC ${os_sources})
    target_include_directories(os SYSTEM PUBLIC windows/libc)
    target_link_libraries(os PUBLIC util synchronization)
    return()
endif()

file(GLOB os_sources CONFIGURE_DEPENDS posix/*.c)
add_library(os STATIC ${os_sources})
target_compile_definitions(os PRIVATE _FILE_OFFSET_BITS=64) # or fstat may fail on 32-bit ARM
target_link_libraries(os PUBLIC util pthread ${CMAKE_DL_LIBS})

add_library(interposer OBJECT posix/interposer/dlsym.c)
target_compile_options(interposer PRIVATE -O2 -fno-sanitize=all)
