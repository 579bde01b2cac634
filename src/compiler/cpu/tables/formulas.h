/* Values that follow from a launch's arguments and a few small integers, such as a filter's weights from its loops'
 * counters, a transform's factors from the local id, or a colour's curve from its byte. */
#ifndef CLARION_COMPILER_CPU_TABLES_FORMULAS_H
#define CLARION_COMPILER_CPU_TABLES_FORMULAS_H

#include "compiler/analysis/guards.h"
#include "compiler/passes/work_item.h"

enum { MOST_KEYS = 3, MOST_TABLE_ENTRIES = 2048 };

/* One of those integers. It is first + i * step, for some i below count. */
struct key {
    LLVMValueRef value;
    int64_t first, step;
    unsigned count;
    bool may_be_poison; /* Its bound may rest on promises that hold only where its value is used. */
};

struct formula {
    struct key keys[MOST_KEYS]; /* in the order in which they were found */
    unsigned key_count, entries;
    unsigned depth;
};

struct formulas {
    const struct item *item;
    const struct cfg *cfg;
    struct map known;
};

/* The item's function must be in normal form. */
struct formulas find_formulas(const struct item *item);

/* Null if the value has none. A key's formula is itself. */
const struct formula *formula_of(const struct formulas *formulas, LLVMValueRef value);
bool is_key(const struct formula *formula, LLVMValueRef value);

struct guarded_value {
    LLVMValueRef value;
    guard_list guards;
};

typedef ARRAY(struct guarded_value) case_list;

/* A phi is the first of its cases whose guards all hold. A builtin's call for rare arguments is its own one case. None
 * for other instructions, or where branches decide in some other way. */
case_list cases_of(const struct cfg *cfg, LLVMValueRef instruction);

/* Its operands, and then the conditions of those guards. None if it lacks the cases that it needs. */
value_list inputs_of(const struct cfg *cfg, LLVMValueRef instruction);

#endif
