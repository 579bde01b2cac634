# build/bench holds the runner, its worker and the kernels, so that `python3 build/bench` works wherever build/ is.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS worker/*.c)
add_executable(bench-worker ${sources})
set_target_properties(bench-worker PROPERTIES OUTPUT_NAME worker)
target_include_directories(bench-worker PRIVATE worker)
target_compile_definitions(bench-worker PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_compile_options(bench-worker PRIVATE -Wall -Wextra -Werror -fopenmp)
# A driver may bring an OpenMP runtime of its own, so ours is static, and exports nothing.
target_link_libraries(bench-worker PRIVATE sample-common libgomp.a)

file(GLOB_RECURSE kernels CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} kernels/*.cl)
file(REMOVE_RECURSE ${CMAKE_CURRENT_BINARY_DIR}/kernels) # A set is whatever its folder holds.
foreach(kernel IN LISTS kernels)
    configure_file(${kernel} ${kernel} COPYONLY)
endforeach()
file(GLOB modules CONFIGURE_DEPENDS runner/*.py)
foreach(module IN LISTS modules)
    configure_file(${module} . COPYONLY)
endforeach()

file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} programs/*.py)
foreach(program IN LISTS programs)
    configure_file(${program} ${program} COPYONLY)
endforeach()

add_executable(bench-maths maths.c)
set_target_properties(bench-maths PROPERTIES OUTPUT_NAME maths)
target_compile_options(bench-maths PRIVATE -Wall -Wextra -Werror)
target_link_libraries(bench-maths PRIVATE sample-common)

add_executable(bench-advice advice/habits.c)
set_target_properties(bench-advice PROPERTIES OUTPUT_NAME habits RUNTIME_OUTPUT_DIRECTORY advice)
target_compile_definitions(bench-advice PRIVATE CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_compile_options(bench-advice PRIVATE -Wall -Wextra -Werror)
target_link_libraries(bench-advice PRIVATE sample-common pthread)
foreach(file __main__.py habits.cl)
    configure_file(advice/${file} advice/${file} COPYONLY)
endforeach()
