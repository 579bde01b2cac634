# Cross-builds the command for 32-bit ARM. See docs/users/arm.md.
set(CMAKE_SYSTEM_PROCESSOR arm)
set(CMAKE_LIBRARY_ARCHITECTURE arm-linux-gnueabihf)
set(CLARION_QEMU qemu-arm -cpu cortex-a9) # as in the i.MX 6, which has a Vivante GPU
set(CLARION_COMMAND_ONLY ON CACHE BOOL "The driver has no 32-bit version")
include(${CMAKE_CURRENT_LIST_DIR}/cross.cmake)
