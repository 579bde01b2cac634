/* A small table is read whole, and each lane picks its element from the registers. That is several times as fast as a
 * gather. */
#ifndef CLARION_COMPILER_TABLES_H
#define CLARION_COMPILER_TABLES_H

#include "abi/variant.h"
#include "compiler/analysis/divergence.h"

/* The part of an object that a load can reach. */
struct table {
    LLVMValueRef object;
    uint64_t start, bytes;
};

/* In bytes. 0 where registers cannot be permuted by a variable. */
unsigned largest_table(const struct variant *variant);
/* For a scattered load from a constant or local variable. */
bool find_table(LLVMValueRef access, uint64_t most_bytes, struct table *table);
/* How much of the table one instruction chooses from. */
unsigned bytes_per_pick(LLVMValueRef load, enum cpu_level level);

struct widener;
LLVMValueRef look_up(struct widener *w, LLVMValueRef load, const struct table *table);
/* Whether pick_elements can give what it loads. */
bool can_pick(LLVMValueRef load);
/* Each register's worth of lanes has its own start. The offsets are words, and multiples of the load's size. */
LLVMValueRef pick_elements(struct widener *w, LLVMValueRef load, const LLVMValueRef *starts, uint64_t bytes,
                           LLVMValueRef offsets);

/* Likewise a short private array, which is interleaved: each of its rows is blended in or out. Loads if `value` is
 * null. */
bool has_few_rows(LLVMValueRef access, unsigned register_lanes);
uint64_t count_rows(LLVMValueRef access);
LLVMValueRef access_each_row(struct widener *w, LLVMValueRef access, LLVMValueRef offsets, LLVMValueRef value);

#endif
