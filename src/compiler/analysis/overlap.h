/* Which accesses can touch the same memory, judged by the object that each starts from. */
#ifndef CLARION_COMPILER_OVERLAP_H
#define CLARION_COMPILER_OVERLAP_H

#include "compiler/passes/work_item.h"

struct memory_object {
    enum address_space space;
    LLVMValueRef origin; /* null for any object of that space */
};

/* For a call, that is any object at all. */
struct memory_object object_of(const struct item *item, LLVMValueRef access);
bool may_overlap(struct memory_object a, struct memory_object b);

/* The writes to one object. */
struct object_writes {
    struct memory_object object;
    value_list writes;
};

typedef ARRAY(struct object_writes) write_table;

/* A store, an atomic update, or a call that may do either. */
bool writes_memory(LLVMValueRef instruction);
void add_write(write_table *table, const struct item *item, LLVMValueRef write);

#endif
