# The same tests on four kinds of context, all of Mesa's software renderer.
if(WIN32)
    add_executable(test-gl-wgl buffers.c errors.c images.c wgl.c)
    set_target_properties(test-gl-wgl PROPERTIES OUTPUT_NAME wgl)
    target_link_libraries(test-gl-wgl PRIVATE test-support opengl32)
    clarion_add_test(gl.wgl xvfb-run --auto-servernum "--server-args=-screen 0 640x480x24 -noreset"
                     ${CMAKE_CROSSCOMPILING_EMULATOR} --display $<TARGET_FILE:test-gl-wgl>)
    clarion_use_software_opengl(gl.wgl)
    set_tests_properties(gl.wgl PROPERTIES RUN_SERIAL ON) # Wine's programs share one desktop.
endif()
if(CMAKE_CROSSCOMPILING)
    return()
endif()

add_library(test-gl-cases OBJECT buffers.c errors.c images.c)
target_link_libraries(test-gl-cases PUBLIC test-support OpenGL)

# add_gl_test(NAME SOURCE LIBRARIES [LAUNCHER...])
function(add_gl_test name source libraries)
    add_executable(test-gl-${name} ${source})
    set_target_properties(test-gl-${name} PROPERTIES OUTPUT_NAME ${name})
    target_link_libraries(test-gl-${name} PRIVATE test-gl-cases ${libraries})
    clarion_add_test(gl.${name} ${ARGN} $<TARGET_FILE:test-gl-${name}>)
    clarion_use_software_opengl(gl.${name})
endfunction()

add_gl_test(egl egl.c EGL)
target_compile_definitions(test-gl-egl PRIVATE TEST_EGL_API=EGL_OPENGL_API)
add_gl_test(gles egl.c EGL)
target_compile_definitions(test-gl-gles PRIVATE TEST_EGL_API=EGL_OPENGL_ES_API)
# Without -noreset, the server refuses connections for a moment after each test has closed its own.
add_gl_test(glx glx.c "GLX;X11" xvfb-run --auto-servernum "--server-args=-screen 0 64x64x24 -noreset")
