/* The instruction sets that kernels are compiled for. */
#ifndef CLARION_ABI_CPU_LEVEL_H
#define CLARION_ABI_CPU_LEVEL_H

/* Each row: identifier, name, LLVM's processor, 32-bit lanes in a register (also the size of a sub-group).
 * Each level includes those before it in its architecture's list. x86's are the psABI's micro-architecture levels. */
#define X86_LEVELS(ROW)                                                                                                \
    ROW(SSE2, "sse2", "x86-64", 4)                                                                                     \
    ROW(SSE4, "sse4", "x86-64-v2", 4)                                                                                  \
    ROW(AVX2, "avx2", "x86-64-v3", 8)                                                                                  \
    ROW(AVX512, "avx512", "x86-64-v4", 16)
#define ARM_LEVELS(ROW) ROW(NEON, "neon", "generic", 4)
#define CPU_LEVELS(ROW) X86_LEVELS(ROW) ARM_LEVELS(ROW)

#define CPU_LEVEL_HAS_FMA(level) ((level) != CPU_LEVEL_SSE2 && (level) != CPU_LEVEL_SSE4)

#define CPU_LEVEL_ENUMERATOR(id, name, processor, lanes) CPU_LEVEL_##id,
enum cpu_level { CPU_LEVELS(CPU_LEVEL_ENUMERATOR) CPU_LEVEL_COUNT };

/* Processors of one level differ in what is slow. */
enum processor_design { USUAL_DESIGN, INTELS_DESIGN, AMDS_DESIGN_BEFORE_ZEN_2 };

/* The most work-items that one packet holds. */
#define MAX_PACKET_WIDTH 64

/* A variant's hint for rows of at least this length, whose ends hardly count. */
enum { LONG_CPU_ROW = 512 };

#endif
