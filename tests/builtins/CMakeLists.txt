clarion_add_test_programs(${CMAKE_CURRENT_SOURCE_DIR})
target_compile_definitions(test-builtins-declared PRIVATE CLANG_PATH="${CLARION_LLVM_BIN_DIR}/clang")
