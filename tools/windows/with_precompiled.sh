#!/usr/bin/env bash
# usage: with_precompiled.sh FOLDER COMPILER ARGUMENT... SOURCE
# Compiles a file of LLVM with the precompiled headers that suit its folder. Parsing those is half of the build's time.
folder=$1
# Where both variants of mingw's GCC are installed, clang looks for C++'s headers in the wrong one.
library=$(echo /usr/lib/gcc/x86_64-w64-mingw32/*-posix/include/c++)
set -- "$2" -isystem "$library" -isystem "$library/x86_64-w64-mingw32" -isystem "$library/backward" "${@:3}"
case ${*: -1} in
*/clang/lib/CodeGen/*) headers=codegen ;;
*/clang/lib/Sema/* | */clang/lib/Parse/* | */clang/lib/Serialization/* | */clang/lib/Frontend/*) headers=sema ;;
*/clang/lib/AST*/* | */clang/lib/Analysis/*) headers=ast ;;
*/llvm/lib/CodeGen/* | */llvm/lib/Target/X86/X86* | */llvm/lib/Target/NVPTX/NV*) headers=machine ;;
*/llvm/lib/Analysis/* | */llvm/lib/Transforms/* | */llvm/lib/IR/* | */llvm/lib/SandboxIR/*) headers=ir ;;
*/llvm/lib/Support/*) exec "$@" ;;
*/llvm/lib/* | */clang/lib/*) headers=support ;;
*) exec "$@" ;;
esac
# A few files have names that clash with those of headers that they do not include.
"$@" -include-pch "$folder/$headers.pch" -ferror-limit=1 2>/dev/null || exec "$@"
