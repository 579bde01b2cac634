# Everything here runs on lavapipe, Mesa's Vulkan driver for CPUs, which tools/lavapipe.sh fetches.
set(CLARION_LAVAPIPE "" CACHE PATH "A folder with lavapipe, Vulkan's loader and its validation layer")
if(CMAKE_CROSSCOMPILING)
    return()
endif()

set(layers ${CMAKE_CURRENT_BINARY_DIR}/layers)
if(CLARION_LAVAPIPE)
    # The layer's own description names its library without a folder.
    file(READ ${CLARION_LAVAPIPE}/share/vulkan/explicit_layer.d/VkLayer_khronos_validation.json description)
    string(REPLACE "\"libVkLayer" "\"${CLARION_LAVAPIPE}/lib/libVkLayer" description "${description}")
    file(WRITE ${layers}/validation.json "${description}")
    file(GLOB lavapipe ${CLARION_LAVAPIPE}/share/vulkan/icd.d/lvp_icd*.json)
endif()

set(spy_folder ${CMAKE_CURRENT_BINARY_DIR}/spy)
add_library(vulkan-spy SHARED spy/spy.c)
set_target_properties(vulkan-spy PROPERTIES
    OUTPUT_NAME vulkan SOVERSION 1 LIBRARY_OUTPUT_DIRECTORY ${spy_folder} C_VISIBILITY_PRESET default)
target_compile_definitions(vulkan-spy PRIVATE REAL_LOADER="${CLARION_LAVAPIPE}/lib/libvulkan.so.1")

# clarion_use_lavapipe(TEST [WITHOUT]): the second is for CLARION_VULKAN_WITHOUT. Any word from the validation layer
# stops the process, even while a test has taken over its output.
function(clarion_use_lavapipe test)
    set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT
        CLARION_GPU=vulkan VK_ICD_FILENAMES=${lavapipe} LD_LIBRARY_PATH=${spy_folder} CLARION_VULKAN_WITHOUT=${ARGN}
        MESA_SHADER_CACHE_DISABLE=true LSAN_OPTIONS=detect_leaks=0)
    set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT_MODIFICATION CLARION_TEST_PROGRAMS=unset:)
    if(NOT CLARION_LAVAPIPE)
        set_property(TEST ${test} PROPERTY DISABLED ON)
    elseif(NOT CLARION_SANITIZE)
        set_property(TEST ${test} APPEND PROPERTY ENVIRONMENT
            VK_LAYER_PATH=${layers} VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
            VK_LAYER_SETTINGS_PATH=${CMAKE_SOURCE_DIR}/tests/vulkan/vk_layer_settings.txt)
    endif()
endfunction()

clarion_add_test_programs(${CMAKE_CURRENT_SOURCE_DIR})
foreach(name devices launches memory textures)
    target_link_libraries(test-vulkan-${name} PRIVATE vulkan-spy)
    clarion_use_lavapipe(vulkan.${name})
endforeach()

# clarion_run_on_lavapipe(GUISE WITHOUT TEST...): the driver's own tests, as vulkan.GUISE-AREA-NAME.
function(clarion_run_on_lavapipe guise without)
    foreach(test IN LISTS ARGN)
        clarion_add_test(vulkan.${guise}-${test} test-${test})
        clarion_use_lavapipe(vulkan.${guise}-${test} ${without})
        set_property(TEST vulkan.${guise}-${test} APPEND PROPERTY ENVIRONMENT CLARION_TEST_DEVICE=gpu)
    endforeach()
endfunction()

clarion_run_on_lavapipe(discrete host_memory
    api-buffers api-command_buffers api-image_objects api-launch api-mipmaps api-pipes api-yuv_images
    builtins-image_filters compiler-variables)
if(CLARION_SANITIZE)
    return()
endif()
clarion_run_on_lavapipe(integrated ""
    api-buffers api-built_in_kernels api-callbacks api-command_buffers api-contexts api-events api-image_objects
    api-immutable api-kernel api-pipes api-platform api-program
    builtins-atomics builtins-geometry builtins-groups builtins-image_addressing builtins-image_filters
    builtins-image_formats builtins-image_levels builtins-integers
    builtins-conversions builtins-maths builtins-packed_integers builtins-rounding builtins-sub_groups
    compiler-awkward compiler-generic compiler-kernels compiler-printf compiler-spir compiler-spirv gpu-tiles)
clarion_add_test(vulkan.threads test-api-endurance "threads_*")
clarion_use_lavapipe(vulkan.threads host_memory)
set_property(TEST vulkan.threads APPEND PROPERTY ENVIRONMENT CLARION_TEST_DEVICE=gpu)

# The compiler's ways round what a GPU lacks. Most tests carry their results in doubles, so those stay.
string(JOIN , comforts float_16 storage_8 storage_16 float_addition explicit_layout memory_model fused_extension
    keeps_specials rounds_to_even fuses_32 fuses_64 exact_32 exact_64)
clarion_run_on_lavapipe(plain ${comforts},sub_groups
    builtins-atomics builtins-geometry builtins-groups builtins-rounding compiler-generic compiler-printf)
clarion_run_on_lavapipe(bare all builtins-rounding compiler-awkward)

clarion_add_test(vulkan.integrated-random random-kernels --device gpu --rotate 0-47)
clarion_use_lavapipe(vulkan.integrated-random)
# A forced width multiplies the routines, and lavapipe can then take over a minute to compile one kernel.
clarion_add_test(vulkan.plain-random random-kernels --device gpu --width 0 48-79)
clarion_use_lavapipe(vulkan.plain-random ${comforts})
