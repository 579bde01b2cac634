/* Values that follow from a launch's arguments and a few small integers, such as a filter's weights from its loops'
 * counters, a transform's factors from the local id, or a colour's curve from its byte. */
#ifndef CLARION_COMPILER_CPU_TABLES_FORMULAS_H
#define CLARION_COMPILER_CPU_TABLES_FORMULAS_H

#include "compiler/analysis/cfg.h"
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

/* What an instruction is computed from: its operands, and for a phi or a rare call the condition that leads to it. That
 * comes first, and a phi's values follow as a select's do. None for a phi that is no such choice. */
value_list inputs_of(const struct cfg *cfg, LLVMValueRef instruction);

/* Whether that condition is true when a rare call is made. */
bool is_called_if_true(const struct cfg *cfg, LLVMValueRef call);

#endif
