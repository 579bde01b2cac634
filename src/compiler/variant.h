/* What `clarion-cc kernel` was asked for, and what it was promised about the launch. See commands.h. */
#ifndef CLARION_COMPILER_VARIANT_H
#define CLARION_COMPILER_VARIANT_H

#include "abi/cpu_level.h"
#include "abi/gpu_launch.h"
#include "compiler/support/arena.h"

#include <stdbool.h>
#include <stdint.h>

enum output_kind { OUTPUT_OBJECT, OUTPUT_IR, OUTPUT_ASSEMBLY, OUTPUT_REPORT };

struct constant_argument {
    unsigned index;
    uint32_t word;
};

struct known_integer {
    uint64_t offset;
    unsigned size;
    uint64_t value;
};

struct gpu_target {
    const char *name;
    unsigned ptx_version;
};

struct variant {
    const char *kernel, *program_path, *output_path;
    enum output_kind output;
    const struct gpu_target *gpu; /* null for a CPU */
    enum cpu_level level;
    bool is_for_intel;
    bool knows_local_size;
    unsigned extent[3]; /* the local size if it is known, else the hint */
    bool small_ids, no_offset, short_buffers;
    uint64_t distinct_buffers, round_arguments;
    enum range_scale scale;
    ARRAY(struct constant_argument) constants;
    ARRAY(struct known_integer) integers;
    unsigned width; /* 0 leaves it to the compiler */
    bool optimise, needs_exact_roots;
    bool check, debug, keeps_lines, count;
};

#endif
