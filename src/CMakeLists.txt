add_compile_options(-Wall -Wextra -Wconversion -Werror)
include_directories(${CMAKE_CURRENT_SOURCE_DIR})

add_subdirectory(util)
add_subdirectory(toolchain)
add_subdirectory(api)
add_subdirectory(compiler)
add_subdirectory(builtins)
add_subdirectory(trace)
