cmake_minimum_required(VERSION 3.13)
project(hello LANGUAGES C)

set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# On Debian and Ubuntu, this is in the package ocl-icd-opencl-dev.
find_package(OpenCL REQUIRED)

add_executable(hello main.c kernel.cl)
target_link_libraries(hello PRIVATE OpenCL::OpenCL)
target_compile_options(hello PRIVATE -Wall -Wextra)
# The program reads its kernel from this folder each time it runs, so editing the kernel needs no new build.
target_compile_definitions(hello PRIVATE KERNEL_FILE="${CMAKE_CURRENT_SOURCE_DIR}/kernel.cl")
