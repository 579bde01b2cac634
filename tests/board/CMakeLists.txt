# The tests of a cross build that has only the command. As on a board, a vendor's libOpenCL.so is all the OpenCL there is.
add_library(board-driver SHARED ../cli/drivers/board.c)
set_target_properties(board-driver PROPERTIES OUTPUT_NAME OpenCL C_VISIBILITY_PRESET default)
target_compile_definitions(board-driver PRIVATE FAULT=NO_FAULT CL_USE_DEPRECATED_OPENCL_1_2_APIS)
target_link_options(board-driver PRIVATE LINKER:-Bsymbolic)

add_executable(board-application application.c)
target_link_libraries(board-application PRIVATE board-driver)

add_test(NAME board.command
    COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/command.py ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:clarion>)
