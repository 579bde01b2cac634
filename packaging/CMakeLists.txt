# What `cmake --install` takes. The parts find each other by relative paths, so the layout is fixed.

# Every target under src that is built into bin, lib or libexec is installed in the same place.
get_directory_property(folders DIRECTORY ../src SUBDIRECTORIES)
foreach(folder IN LISTS folders)
    get_directory_property(targets DIRECTORY ${folder} BUILDSYSTEM_TARGETS)
    foreach(target IN LISTS targets)
        foreach(kind RUNTIME LIBRARY)
            get_target_property(place ${target} ${kind}_OUTPUT_DIRECTORY)
            if(place)
                file(RELATIVE_PATH place ${CMAKE_BINARY_DIR} ${place})
                install(TARGETS ${target} DESTINATION ${place})
            endif()
        endforeach()
    endforeach()
endforeach()

install(FILES completion/clarion.bash DESTINATION share/bash-completion/completions RENAME clarion)
install(FILES completion/clarion.fish DESTINATION share/fish/vendor_completions.d)
# Debian's zsh looks in one folder below /usr, and in the other below /usr/local.
foreach(folder vendor-completions site-functions)
    install(FILES completion/clarion.zsh DESTINATION share/zsh/${folder} RENAME _clarion)
endforeach()
install(PROGRAMS uninstall DESTINATION libexec/clarion COMPONENT uninstall)

file(GLOB pages CONFIGURE_DEPENDS ../docs/users/*.md)
if(NOT CMAKE_CROSSCOMPILING OR CMAKE_CROSSCOMPILING_EMULATOR)
    set(manual ${CMAKE_BINARY_DIR}/share/man/man1/clarion.1)
    set(command ${CMAKE_CROSSCOMPILING_EMULATOR} $<TARGET_FILE:clarion>)
    add_custom_command(
        OUTPUT ${manual}
        COMMAND ${CMAKE_COMMAND} -DOUTPUT=${manual} "-DCLARION=${command}" "-DPAGES=${pages}"
                -DVERSION=${PROJECT_VERSION} -P ${CMAKE_CURRENT_SOURCE_DIR}/manual/generate.cmake
        DEPENDS clarion manual/clarion.1.in manual/generate.cmake ${pages}
        VERBATIM)
    add_custom_target(manual ALL DEPENDS ${manual})
    install(FILES ${manual} DESTINATION share/man/man1)
endif()

set(documents share/doc/clarion)
install(FILES ../README.md ../CHANGELOG.md ../LICENSE DESTINATION ${documents})
install(FILES ../bench/README.md DESTINATION ${documents}/bench)
install(DIRECTORY ../docs DESTINATION ${documents})
install(DIRECTORY ../samples DESTINATION ${documents} PATTERN build EXCLUDE)

install(FILES copyright DESTINATION ${documents})
# A package has the notices of its own toolchain.
if(NOT CLARION_TOOLCHAIN)
    install(FILES /usr/share/doc/libxxhash-dev/copyright DESTINATION ${documents}/licences RENAME xxHash)
    install(FILES /usr/share/common-licenses/Apache-2.0 DESTINATION ${documents}/licences)
    if(NOT CLARION_COMMAND_ONLY)
        install(FILES /usr/share/doc/llvm-22-dev/copyright DESTINATION ${documents}/licences RENAME LLVM)
        install(FILES /usr/share/doc/spirv-headers/copyright DESTINATION ${documents}/licences RENAME SPIRV-Headers)
    endif()
endif()
if(NOT CLARION_COMMAND_ONLY)
    install(SCRIPT register.cmake COMPONENT register)
endif()
