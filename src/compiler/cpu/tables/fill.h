/* The function that computes a launch's tables. It has an entry's type: see struct cpu_kernel. */
#ifndef CLARION_COMPILER_CPU_TABLES_FILL_H
#define CLARION_COMPILER_CPU_TABLES_FILL_H

#include "compiler/cpu/tables/formulas.h"

struct column {
    LLVMValueRef value;
    uint32_t start; /* in the argument block */
};

/* The values that have the same keys. Each column is an array, in which the first key counts fastest. */
struct launch_table {
    struct formula formula;
    ARRAY(struct column) columns;
};

typedef ARRAY(struct launch_table) table_list;

/* A truth value takes a byte. */
LLVMTypeRef entry_type_of(LLVMValueRef value);

LLVMValueRef build_table_filler(const struct formulas *formulas, table_list tables);

#endif
