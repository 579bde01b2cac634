/* The code around the packets: the entry of abi/launch.h, and the loops over groups and over each group's packets. */
#ifndef CLARION_COMPILER_GROUPS_H
#define CLARION_COMPILER_GROUPS_H

#include "abi/launch.h"
#include "compiler/cpu/tables/launch_tables.h"
#include "compiler/passes/barriers.h"
#include "compiler/vectorize/plan.h"

struct packet_code {
    LLVMValueRef function;
    unsigned width, rows;
};

/* One pass over a group's work-items. If there is edge code, it runs what `main` cannot: the ends of rows and columns,
 * and packets that bail. */
struct sweep {
    struct packet_code main, edge;
    struct packet_code resume; /* for the work-items that `main` sets aside, if any: see vectorize/stragglers.h */
    LLVMValueRef rest_of_row;  /* or null: see hidden_rows.h. The edge code is then masked. */
};

struct group_code {
    ARRAY(struct sweep) sweeps; /* one for each region */
    struct regions regions;
    unsigned sub_group_size;
    uint64_t straggler_bytes;
};

struct entry {
    LLVMValueRef inner, launch; /* the function that runs the groups, and its parameter */
    struct summed_buffer summed;
    struct launch_tables tables;
    LLVMValueRef function;
    uint64_t stack_bytes, stack_bytes_per_item, stack_bytes_per_packet; /* beyond the allocas of constant size */
};

/* A function of an entry's type, without a body. */
LLVMValueRef declare_entry(LLVMModuleRef module, const char *name);
/* In such a function: the value of the item function's parameter, which is a global size or an argument by value. */
LLVMValueRef load_launch_parameter(const struct item *item, LLVMBuilderRef builder, LLVMValueRef entry,
                                   LLVMValueRef parameter);

/* The packet functions are marked to be inlined. */
struct entry build_entry(const struct item *item, const struct plan *plan, const struct group_code *code);

#endif
