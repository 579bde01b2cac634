/* The subcommands of clarion-cc. Each takes its own name as argv[0], and returns the exit status. */
#ifndef CLARION_COMPILER_COMMANDS_H
#define CLARION_COMPILER_COMMANDS_H

/* Runs the one that the first argument names. The list ends with null. */
int run_command(char **arguments);

/* clarion-cc serve PROTOCOL
 *
 * Runs the others, and outside programs, for the application that started it: see abi/compiler_service.h. */
int serve_command(int argc, char **argv);

/* clarion-cc clang [--file NAME PATH]... ARGUMENT...
 *
 * Writes bitcode for `link` to standard output. The arguments are those of clang -cc1. */
int clang_command(int argc, char **argv);

/* clarion-cc spirv INPUT.spv
 *
 * Writes bitcode for `link` to standard output, from SPIR-V. */
int spirv_command(int argc, char **argv);

/* clarion-cc link [--library] [--allow-ptx] [--as-written] -o OUTPUT.bc [--metadata OUTPUT.meta] INPUT.bc...
 *
 * Joins spir64 bitcode into one portable program, rejects what clang accepts but OpenCL does not, and describes its
 * kernels (abi/metadata.h). Linking its own output again changes nothing. A library may leave symbols undefined.
 * --as-written keeps every variable and access, for kernels that are to be checked or debugged. */
int link_command(int argc, char **argv);

/* clarion-cc kernel --name KERNEL --target LEVEL [OPTION...] -o OUTPUT PROGRAM.bc
 *
 * Compiles one kernel of a linked program. Options are promises about every launch of the result:
 *   --local-size X,Y,Z     every group has exactly this size; only for a kernel that uses groups
 *   --extent X,Y,Z         a hint in its place: about the size of a group, or of the range for a kernel that uses no
 *                          groups, rounded to powers of two
 *   --small-ids            global offset plus global size is below 2^31 in each dimension
 *   --no-offset            the global offset is zero
 *   --short-buffers        every buffer argument points into an object of under 2^31 bytes
 *   --distinct MASK        bit i, in hexadecimal: the kernel can reach buffer argument i's memory in no other way
 *   --round MASK           likewise: argument i is an address or a 32- or 64-bit integer, and a multiple of 16
 *   --scale N              a hint for a GPU: an enum range_scale
 *   --constant INDEX=WORD  an image argument's format word, or a sampler argument's bits, in hexadecimal
 *   --integer AT,SIZE=BITS for a CPU: the integer in those bytes of the argument block, in hexadecimal
 * or choose the code:
 *   --width N              work-items per packet, or per thread of a GPU: a power of two
 *   --for-intel            suits Intel's processors, and runs on any of the level
 *   --no-optimise          for -cl-opt-disable
 *   --exact-roots          for -cl-fp32-correctly-rounded-divide-sqrt
 *   --check                with the checks of abi/check.h
 *   --debug                keeps debug information; needs --no-optimise
 *   --lines                the same code, with the table of its source lines; not with those two
 *   --count                calls the counting functions of abi/cpu_imports.h
 *   --emit KIND            object (the default: abi/cpu_image.h's image, or abi/gpu_launch.h's gpu_kernel), ir, asm,
 *                          or report
 *
 * The report is JSON, with source positions when the program has line tables, else "" and 0:
 *   {"kernel", "target", "width", "lane_dimension", "rows", "interleaved", "reason", "barriers", "stack_bytes",
 *    "accesses": [{"file", "line", "column", "operation": "load" | "store" | "atomic",
 *                  "space": "global" | "constant" | "local" | "private" | "generic", "bytes",
 *                  "pattern": "uniform" | "contiguous" | "strided" | "scattered",
 *                  "stride": bytes between neighbours, when a constant,
 *                  "by_dimension": the patterns along dimensions 0, 1 and 2, of which a GPU's lanes take the first}],
 *    "divergent_branches": [{"file", "line", "column", "leaves_loop"}]} */
int kernel_command(int argc, char **argv);

#endif
