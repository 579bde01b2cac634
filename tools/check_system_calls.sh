#!/usr/bin/env bash
# Fails if a source file reaches the operating system other than through the headers of src/os.
set -euo pipefail
cd "$(dirname "$(readlink -f "$0")")/../src"

standard='assert|complex|ctype|errno|fenv|float|inttypes|limits|math|setjmp|std[a-z]+|string|wchar'
processor='cpuid|elf|[a-z]mmintrin'
libraries='(CL|EGL|GL|X11|clang|llvm|llvm-c|spirv|vulkan)/.*|jansson\.h|xxhash\.h'
# The standard headers declare these too, but they belong to POSIX.
calls='dprintf|fdopen|fileno|flockfile|fseeko|ftello|mk[a-z]*temp|popen|putenv|realpath|secure_getenv|setenv|strsignal'
calls+='|aligned_alloc|getline|system|unsetenv'

# The two folders in cli hold the text of programs that users build.
search() {
    grep --recursive --line-number --extended-regexp --include='*.[ch]' --include='*.cpp' --exclude-dir=posix \
        --exclude-dir=windows --exclude-dir=project --exclude-dir=standalone "$1" . || true
}

found=$(
    search '^ *# *include +<.*\.h>' | grep -vE "<(($standard|$processor)\.h|$libraries)>" || true
    search '^ *# *include +"os/(posix|windows)/'
    search "[^a-z_.>\"]($calls)\(|\b(off_t|pid_t|ssize_t)\b"
    search '"[^"]*%(m\b|[0-9]\$)' # printf's extensions, which Windows lacks
)
[ -n "$found" ] || exit 0
printf '%s\n' "$found" "Only the folders in src/os may use these. Call a header of src/os, or add to one." >&2
exit 1
