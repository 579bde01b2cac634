/* The work-item function: the kernel, with all that it asks of its launch turned into parameters. The packet and region
 * functions that are made from it keep its type. Each returns what to run next. */
#ifndef CLARION_COMPILER_WORK_ITEM_H
#define CLARION_COMPILER_WORK_ITEM_H

#include "abi/variant.h"
#include "compiler/front/front.h"
#include "compiler/support/edit.h"

enum { CACHE_LINE_BYTES = 64 };

/* Any other result is the number of the region after a barrier. */
#define PACKET_FINISHED 0u
#define PACKET_BAILED 0xffffffffu

/* The kernel's arguments follow these, and then its local variables. Ids and sizes take one for each dimension. */
enum item_parameter { /* NOLINT(readability-enum-initial-value) */
                      ITEM_LOCAL_ID,
                      ITEM_GLOBAL_ID = ITEM_LOCAL_ID + 3,
                      ITEM_LANE = ITEM_GLOBAL_ID + 3,
                      ITEM_LANE_COUNT,
                      ITEM_PACKET, /* its number in the group, and so its sub-group's */

                      /* From here on, all are the same throughout a group. */
                      ITEM_REGION,
                      ITEM_WORK_DIM,
                      ITEM_LOCAL_SIZE,
                      ITEM_ENQUEUED_SIZE = ITEM_LOCAL_SIZE + 3,
                      ITEM_GROUP_ID = ITEM_ENQUEUED_SIZE + 3,
                      ITEM_GROUP_COUNT = ITEM_GROUP_ID + 3,
                      ITEM_GLOBAL_SIZE = ITEM_GROUP_COUNT + 3,
                      ITEM_GLOBAL_OFFSET = ITEM_GLOBAL_SIZE + 3,

                      /* Addresses. */
                      ITEM_ARGUMENTS = ITEM_GLOBAL_OFFSET + 3,
                      ITEM_VARIABLES,
                      ITEM_PRINTF_BUFFER,
                      ITEM_SWITCHBOARD,
                      ITEM_GROUP_SCRATCH,
                      ITEM_STACK_LIMIT,
                      ITEM_LOCAL_LIMIT,
                      ITEM_STACK_TOP,
                      ITEM_SAVED_VALUES, /* the rest are described in barriers.h */
                      ITEM_SAVED_VARIABLES,
                      ITEM_SHARED_BEFORE,
                      ITEM_SHARED_AFTER,
                      ITEM_FIRST_ARGUMENT,
};

struct local_variable {
    LLVMValueRef global; /* until the function is built */
    uint64_t bytes;
    unsigned alignment;
};

enum waiting {
    WAITS_NEVER,
    WAITS_BETWEEN_GROUPS, /* so groups must start in order */
    WAITS_WITHIN_GROUP,   /* so work-items must run in order too, one at a time */
};

struct item {
    const struct variant *variant;
    const struct extracted_kernel *kernel;
    LLVMValueRef function;
    LLVMTypeRef *parameter_types;
    unsigned parameter_count;
    ARRAY(struct local_variable) local_variables;

    const char *reason_not_to_widen; /* why its own vectors are kept whole, or null */
    bool is_faster_unwidened;        /* as an earlier attempt has found */
    bool has_unrolled_rows;          /* for the runs of packets, and so no longer for LLVM's vectoriser */
    bool packs_vectors;              /* A register holds several work-items' vectors, and not one component of each. */

    bool has_folded_groups; /* The launch's groups are one row, which the variant's extent cuts into several. */

    /* The group is one row: ITEM_LOCAL_ID is the linear id, and ITEM_GLOBAL_ID the group's first. */
    bool is_flat;
    unsigned sub_group_size;
    bool has_barriers;
    enum waiting waiting;
    bool uses_group_scratch;
    bool has_pointers_from_elsewhere;
    bool orders_memory_between_groups; /* with atomics, fences or volatile accesses */
};

/* Inlines the kernel, and all that reaches its launch, into a new function. */
struct item build_item(const struct extracted_kernel *kernel, const struct variant *variant, unsigned sub_group_size);

/* A barrier that only a sub-group need reach: see lanes_in_turn.c. is_barrier holds for it too. */
#define LANE_BARRIER "__clarion_barrier.lanes"
/* One of those, where a lane has waited for long. */
#define LANE_PAUSE LANE_BARRIER ".pause"

/* With one return, and its loops in normal form. */
LLVMValueRef copy_item_function(const struct item *item);

/* Tells LLVM their ranges, by the variant. */
void bound_local_ids(const struct item *item);

bool uses_groups(const struct item *item);
bool uses_sub_groups(const struct item *item);
bool is_barrier(LLVMValueRef instruction);
/* In the item function, as an i32. */
LLVMValueRef build_local_linear_id(const struct item *item, LLVMBuilderRef builder);
/* Which of the kernel's arguments the value is; their count if it is none. */
unsigned argument_number(const struct item *item, LLVMValueRef value);
/* Whether the argument is a buffer that the kernel reaches in no other way. */
bool is_distinct_buffer(const struct item *item, unsigned argument);
/* Whether the argument is a buffer that LLVM may treat as unaliased while a group runs. */
bool is_unaliased(const struct item *item, unsigned argument);
/* Tells LLVM that a parameter is the argument block, which never changes. */
void describe_argument_block(const struct item *item, LLVMValueRef function, unsigned parameter);

#endif
