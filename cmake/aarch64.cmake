# Cross-builds for 64-bit ARM. See docs/users/arm.md.
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(CMAKE_LIBRARY_ARCHITECTURE aarch64-linux-gnu)
set(CLARION_QEMU qemu-aarch64 -cpu cortex-a53) # the oldest instruction set
include(${CMAKE_CURRENT_LIST_DIR}/cross.cmake)
