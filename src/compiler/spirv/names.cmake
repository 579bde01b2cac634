# Makes a table of SPIR-V's names from the Khronos header, for error messages.
find_path(CLARION_SPIRV_HEADERS spirv/unified1/spirv.h REQUIRED)
set(row "^ *Spv(Op|BuiltIn|StorageClass|ExecutionMode)([A-Za-z0-9]+) = ([0-9]+),$")
file(STRINGS ${CLARION_SPIRV_HEADERS}/spirv/unified1/spirv.h names REGEX ${row})
list(FILTER names EXCLUDE REGEX "SpvOpCodeMask")
list(TRANSFORM names REPLACE ${row} "{\"\\1\", \\3, \"\\1\\2\"},")
list(JOIN names "\n" names)
file(CONFIGURE OUTPUT spirv/spirv_names.inc CONTENT "${names}\n")

# Only these headers, and not all that is installed beside them.
file(CREATE_LINK ${CLARION_SPIRV_HEADERS}/spirv ${CMAKE_CURRENT_BINARY_DIR}/spirv/spirv SYMBOLIC)
add_library(spirv_headers INTERFACE)
target_include_directories(spirv_headers SYSTEM INTERFACE ${CMAKE_CURRENT_BINARY_DIR}/spirv)
