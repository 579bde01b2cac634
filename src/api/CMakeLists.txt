# libclarion.so, or clarion.dll: the entry points and all that lies behind them.
file(GLOB driver_sources CONFIGURE_DEPENDS *.c ../core/*.c ../gl/*.c ../device/*.c ../device/*/*.c ../device/cpu/*/*.c)
if(WIN32)
    list(FILTER driver_sources EXCLUDE REGEX "/glx\\.c$")
    add_compile_definitions(APIENTRY= EGL_NO_PLATFORM_SPECIFIC_TYPES) # or OpenGL's headers would include windows.h
else()
    list(FILTER driver_sources EXCLUDE REGEX "/wgl\\.c$")
endif()
add_library(driver SHARED ${driver_sources})
set_target_properties(driver PROPERTIES OUTPUT_NAME clarion LIBRARY_OUTPUT_DIRECTORY ${CLARION_LIB_DIR}
                      RUNTIME_OUTPUT_DIRECTORY ${CLARION_LIB_DIR})
foreach(version 1_0 1_1 1_2 2_0 2_1 2_2)
    target_compile_definitions(driver PRIVATE CL_USE_DEPRECATED_OPENCL_${version}_APIS)
endforeach()
target_link_libraries(driver PRIVATE toolchain util m)

# -Bsymbolic: the loader exports the same names, and an entry point that resolved to its would call itself for ever.
# nodelete: the pool's threads outlive a dlclose.
if(NOT WIN32)
    target_link_options(driver PRIVATE LINKER:-Bsymbolic LINKER:-z,nodelete LINKER:--as-needed)
endif()
if(NOT WIN32 AND NOT CLARION_SANITIZE)
    target_link_options(driver PRIVATE LINKER:--no-undefined)
endif()

file(GENERATE OUTPUT ${CLARION_VENDORS_DIR}/clarion.icd CONTENT "$<TARGET_FILE:driver>\n")

# The sources of the driver's own kernels, as strings.
foreach(source motion_estimate.cl ../device/vulkan/probes.cl)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${source})
    get_filename_component(name ${source} NAME_WE)
    file(READ ${source} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    file(CONFIGURE OUTPUT ${name}_source.h CONTENT "\"@bytes@\"\n" @ONLY)
endforeach()
target_include_directories(driver PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
