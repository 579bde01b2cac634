/* Most kernels write element x of a buffer, or y * width + x, where x and y are their global ids. No two work-items
 * meet there if the range fits in those rows, so the search for races can be spared its costliest work. */
#include "compiler/analysis/access.h"
#include "compiler/check/checked.h"

#define EXACT_LIMIT ((uint64_t)1 << 31) /* Below this, no cast or product that is allowed here loses anything. */

/* One buffer's index, and the size of what it counts. */
struct element {
    LLVMValueRef index;
    uint64_t bytes;
};

static LLVMValueRef without_casts(LLVMValueRef value)
{
    while ((LLVMIsASExtInst(value) || LLVMIsAZExtInst(value) || LLVMIsATruncInst(value)) &&
           LLVMGetIntTypeWidth(LLVMTypeOf(value)) >= 32)
        value = LLVMGetOperand(value, 0);
    return value;
}

/* Whether every access through the pointer, which is this far into an element if it has been indexed, stays in that. */
static bool stays_in_element(LLVMValueRef pointer, bool is_indexed, uint64_t offset, struct element *element)
{
    FOR_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use);
        if (address_of(user) == pointer && !(LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == pointer)) {
            if (!is_indexed || is_atomic(user) || LLVMGetVolatile(user) || offset > element->bytes ||
                accessed_bytes(user) > element->bytes - offset)
                return false;
            continue;
        }
        if (!LLVMIsAGetElementPtrInst(user))
            return false;
        struct offset step = offset_of(user);
        if (step.terms.count > !is_indexed)
            return false;
        FOR_EACH (term, step.terms) {
            if (element->index && (element->index != without_casts(term->index) || element->bytes != term->scale))
                return false;
            *element = (struct element){without_casts(term->index), term->scale};
        }
        if (!stays_in_element(user, is_indexed || step.terms.count, offset + step.constant, element))
            return false;
    }
    return true;
}

/* The operand of such an instruction that is not the given one; null if there is no such pair. */
static LLVMValueRef other_operand(LLVMValueRef value, LLVMOpcode opcode, LLVMValueRef given)
{
    for (unsigned i = 0; LLVMIsAInstruction(value) && LLVMGetInstructionOpcode(value) == opcode && i < 2; i++)
        if (without_casts(LLVMGetOperand(value, i)) == given)
            return without_casts(LLVMGetOperand(value, 1 - i));
    return NULL;
}

/* Returns the length of a row, as a constant or a parameter of the item's own function; null if the index has no rows.
 */
static LLVMValueRef row_length(const struct item *item, LLVMValueRef copy, LLVMValueRef index)
{
    LLVMValueRef x = LLVMGetParam(copy, ITEM_GLOBAL_ID), y = LLVMGetParam(copy, ITEM_GLOBAL_ID + 1);
    if (index == x)
        return const_i64(EXACT_LIMIT - 1); /* which leaves room for only one */
    LLVMValueRef row = other_operand(index, LLVMAdd, x), length = row ? other_operand(row, LLVMMul, y) : NULL;
    if (!length || LLVMGetIntTypeWidth(LLVMTypeOf(length)) < 32 || LLVMGetIntTypeWidth(LLVMTypeOf(length)) > 64)
        return NULL;
    for (unsigned i = ITEM_GLOBAL_SIZE; i < item->parameter_count; i++)
        if (length == LLVMGetParam(copy, i))
            return LLVMGetParam(item->function, i);
    return LLVMIsAConstantInt(length);
}

void find_own_elements(struct checked_module *checked)
{
    const struct item *item = checked->item;
    LLVMModuleRef module = LLVMCloneModule(checked->module);
    LLVMValueRef copy = LLVMGetNamedFunction(module, name_of(item->function));
    run_passes(module, NULL, "function(sroa,early-cse)");
    for (unsigned i = 0; i < smaller(64, item->kernel->metadata.argument_count); i++) {
        struct element element = {0};
        if (item->variant->distinct_buffers >> i & 1 &&
            stays_in_element(LLVMGetParam(copy, ITEM_FIRST_ARGUMENT + i), false, 0, &element) && element.index)
            checked->row_lengths[i] = row_length(item, copy, element.index);
    }
    LLVMDisposeModule(module);
}

static LLVMValueRef build_wide_parameter(struct checked_function *f, unsigned parameter)
{
    return LLVMBuildZExt(f->builder, LLVMGetParam(f->function, parameter), LLVMInt64Type(), "");
}

static LLVMValueRef build_end(struct checked_function *f, unsigned dimension)
{
    return LLVMBuildAdd(f->builder, build_wide_parameter(f, ITEM_GLOBAL_OFFSET + dimension),
                        build_wide_parameter(f, ITEM_GLOBAL_SIZE + dimension), "");
}

LLVMValueRef build_fits_in_rows(struct checked_function *f, LLVMValueRef row_length)
{
    LLVMBuilderRef builder = f->builder;
    LLVMValueRef length = LLVMBuildZExt(builder, row_length, LLVMInt64Type(), "");
    LLVMValueRef rows = build_end(f, 1);
    LLVMValueRef largest =
        LLVMBuildOr(builder, LLVMBuildOr(builder, length, rows, ""), LLVMBuildMul(builder, length, rows, ""), "");
    LLVMValueRef is_exact = LLVMBuildICmp(builder, LLVMIntULT, largest, const_i64(EXACT_LIMIT), "");
    LLVMValueRef is_narrow = LLVMBuildICmp(builder, LLVMIntULE, build_end(f, 0), length, "");
    LLVMValueRef is_flat =
        LLVMBuildICmp(builder, LLVMIntEQ, build_wide_parameter(f, ITEM_GLOBAL_SIZE + 2), const_i64(1), "");
    return LLVMBuildAnd(builder, LLVMBuildAnd(builder, is_exact, is_narrow, ""), is_flat, "");
}
