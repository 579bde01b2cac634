# Writes OUTPUT, a C file that holds each of FILES as a string (support/embedded.h).
set(code "#include \"cli/support/embedded.h\"\n\nconst struct embedded_file embedded_files[] = {\n")
foreach(path IN LISTS FILES)
    file(READ ${path} bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND code "    {\"${path}\", \"${bytes}\"},\n")
endforeach()
file(WRITE ${OUTPUT} "${code}    {0},\n};\n")
