# The scripts here are for ./dev try-packages. This build, which is for its own system, must be unfit for a package.
if(NOT CMAKE_CROSSCOMPILING)
    set(check ${PROJECT_SOURCE_DIR}/packaging/check_needs.sh)
    add_test(NAME packages.newer_glibc COMMAND ${check} 2.28 "" $<TARGET_FILE:driver>)
    add_test(NAME packages.other_library COMMAND ${check} 99.0 "" $<TARGET_FILE:clarion>)
    set_tests_properties(packages.newer_glibc PROPERTIES PASS_REGULAR_EXPRESSION "GLIBC_2.34, which is newer than glibc")
    set_tests_properties(packages.other_library PROPERTIES PASS_REGULAR_EXPRESSION "needs libjansson")
endif()
