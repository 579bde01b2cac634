#include "compiler/clang/blocks.h"

#include "compiler/link/blocks.h"
#include "compiler/support/edit.h"
#include "compiler/support/map.h"

#include <string.h>

/* A literal starts with its size, its alignment and its function. */
enum { HEADER_FIELDS = 3 };

/* The operands that every form of enqueue_kernel starts with, and those of the forms with events. The flags do not
 * matter, since a child always starts after its parent. */
enum { QUEUE, FLAGS, RANGE, WAIT_COUNT, WAIT_LIST, EVENT };

static const struct {
    const char *name;
    bool has_events, has_local_sizes;
} enqueues[] = {
    {"__enqueue_kernel_basic", false, false},
    {"__enqueue_kernel_basic_events", true, false},
    {"__enqueue_kernel_varargs", false, true},
    {"__enqueue_kernel_events_varargs", true, true},
};

static const char *const queries[] = {
    [BLOCK_GROUP_SIZE] = "__get_kernel_work_group_size_impl",
    [BLOCK_GROUP_MULTIPLE] = "__get_kernel_preferred_work_group_size_multiple_impl",
    [BLOCK_SUB_GROUP_COUNT] = "__get_kernel_sub_group_count_for_ndrange_impl",
    [BLOCK_SUB_GROUP_SIZE] = "__get_kernel_max_sub_group_size_for_ndrange_impl",
};

struct lowering {
    LLVMBuilderRef builder;
    value_list stubs; /* clang's own kernels, each of which only calls a block's function */
    struct map blocks;
};

static LLVMValueRef without_casts(LLVMValueRef pointer)
{
    while (LLVMIsAAddrSpaceCastInst(pointer) ||
           (LLVMIsAConstantExpr(pointer) && LLVMGetConstOpcode(pointer) == LLVMAddrSpaceCast))
        pointer = LLVMGetOperand(pointer, 0);
    return pointer;
}

/* A call has the stub at this operand, and the literal at the next. One that is no private variable captures nothing.
 */
static LLVMValueRef block_at(struct lowering *lowering, LLVMValueRef call, unsigned operand)
{
    LLVMValueRef stub = without_casts(LLVMGetOperand(call, operand));
    LLVMValueRef variable = without_casts(LLVMGetOperand(call, operand + 1));
    if (map_get(&lowering->blocks, stub))
        return map_get(&lowering->blocks, stub);
    struct block_literal literal = {variable, LLVMStructType(NULL, 0, false), 1, HEADER_FIELDS};
    if (LLVMIsAAllocaInst(variable)) {
        literal.type = LLVMGetAllocatedType(variable);
        literal.alignment = LLVMGetAlignment(variable);
    }
    LLVMValueRef function = callee_of(LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(stub)));
    map_put(&lowering->blocks, stub, add_block_kernel(function, literal));
    PUSH(lowering->stubs, stub);
    return map_get(&lowering->blocks, stub);
}

static void lower_enqueue(struct lowering *lowering, LLVMValueRef call, bool has_events, bool has_local_sizes)
{
    unsigned stub = (has_events ? EVENT : RANGE) + 1;
    LLVMValueRef literal = without_casts(LLVMGetOperand(call, stub + 1));
    struct enqueue_operands operands = {.queue = LLVMGetOperand(call, QUEUE),
                                        .range = LLVMGetOperand(call, RANGE),
                                        .block = block_at(lowering, call, stub),
                                        .captures = LLVMIsAAllocaInst(literal),
                                        .local_sizes = has_local_sizes ? LLVMGetOperand(call, stub + 3) : NULL};
    if (has_events) {
        operands.wait_count = LLVMGetOperand(call, WAIT_COUNT);
        operands.wait_list = LLVMGetOperand(call, WAIT_LIST);
        operands.event = LLVMGetOperand(call, EVENT);
    }
    LLVMPositionBuilderBefore(lowering->builder, call);
    replace_instruction(call, build_enqueue(lowering->builder, operands));
}

static void lower_query(struct lowering *lowering, LLVMValueRef call, enum block_query query)
{
    bool has_range = query >= BLOCK_SUB_GROUP_COUNT;
    LLVMValueRef block = block_at(lowering, call, has_range);
    LLVMPositionBuilderBefore(lowering->builder, call);
    replace_instruction(call,
                        build_block_query(lowering->builder, query, block, has_range ? LLVMGetOperand(call, 0) : NULL));
}

/* Clang calls each block directly, so nothing reads the address in its literal. */
static void forget_address(LLVMValueRef function)
{
    value_list users = users_of(function);
    FOR_EACH (user, users)
        if (LLVMIsAConstantExpr(*user))
            LLVMReplaceAllUsesWith(*user, LLVMConstNull(LLVMTypeOf(*user)));
}

void lower_blocks(LLVMModuleRef module)
{
    struct lowering lowering = {.builder = LLVMCreateBuilder()};
    for (size_t form = 0; form < COUNT_OF(enqueues); form++) {
        value_list calls = calls_to(module, enqueues[form].name);
        FOR_EACH (call, calls)
            lower_enqueue(&lowering, *call, enqueues[form].has_events, enqueues[form].has_local_sizes);
    }
    for (enum block_query query = 0; query < COUNT_OF(queries); query++) {
        value_list calls = calls_to(module, queries[query]);
        FOR_EACH (call, calls)
            lower_query(&lowering, *call, query);
    }
    LLVMDisposeBuilder(lowering.builder);
    FOR_EACH (stub, lowering.stubs) {
        LLVMReplaceAllUsesWith(*stub, LLVMConstNull(LLVMTypeOf(*stub)));
        LLVMDeleteFunction(*stub);
    }
    FOR_EACH_FUNCTION (function, module)
        if (strstr(name_of(function), "_block_invoke") && !is_kernel(function))
            forget_address(function);
}
