if(CMAKE_CROSSCOMPILING)
    return() # The host's Piglit cannot load this driver.
endif()
clarion_add_test(piglit.quick python3 ${PROJECT_SOURCE_DIR}/tools/run_piglit.py --quick --jobs 1)

# A sanitised driver cannot be loaded into a program that was built without the sanitiser.
set_tests_properties(piglit.quick PROPERTIES LABELS unsanitised)
