/* Computes each pointer's bounds beside the pointer itself. They hold an offset rather than addresses, so that a check
 * of a constant index folds away, and takes no variable's address. */
#include "compiler/analysis/access.h"
#include "compiler/check/checked.h"
#include "compiler/passes/barriers.h"

#include <string.h>

void set_bounds(struct checked_function *f, LLVMValueRef pointer, struct bounds_values bounds)
{
    struct bounds_values *copy = NEW(struct bounds_values, 1);
    *copy = bounds;
    map_put(&f->bounds, pointer, copy);
}

struct bounds_values whole_object(uint64_t size, uint32_t origin)
{
    return (struct bounds_values){{const_i64(0), const_i64(size), const_i32(origin)}};
}

static LLVMTypeRef bounds_part_type(unsigned part)
{
    return part == BOUNDS_ORIGIN ? LLVMInt32Type() : LLVMInt64Type();
}

struct bounds_values load_bounds(LLVMBuilderRef builder, LLVMValueRef address)
{
    static const size_t offsets[] = {offsetof(struct bounds, offset), offsetof(struct bounds, size),
                                     offsetof(struct bounds, origin)};
    struct bounds_values bounds;
    for (unsigned i = 0; i < BOUNDS_PARTS; i++)
        bounds.parts[i] = LLVMBuildLoad2(builder, bounds_part_type(i),
                                         build_byte_offset(builder, address, const_i64(offsets[i])), "");
    return bounds;
}

static void position_for(struct checked_function *f, LLVMValueRef pointer)
{
    if (LLVMIsAInstruction(pointer))
        position_after(f->builder, pointer);
    else
        LLVMPositionBuilderBefore(f->builder, f->start);
}

/* An index is frozen, so that one which was never set is the same for the check and for the access. */
static struct bounds_values bounds_of_element(struct checked_function *f, LLVMValueRef pointer)
{
    struct bounds_values bounds = bounds_of(f, LLVMGetOperand(pointer, 0));
    value_list indices = {0};
    for (unsigned i = 1; i < operand_count(pointer); i++) {
        if (LLVMIsAInstruction(pointer) && !LLVMIsAConstantInt(LLVMGetOperand(pointer, i))) {
            LLVMPositionBuilderBefore(f->builder, pointer);
            LLVMSetOperand(pointer, i, LLVMBuildFreeze(f->builder, LLVMGetOperand(pointer, i), ""));
        }
        PUSH(indices, LLVMGetOperand(pointer, i));
    }
    position_for(f, pointer);
    LLVMValueRef step = LLVMBuildGEP2(f->builder, LLVMGetGEPSourceElementType(pointer),
                                      LLVMConstNull(pointer_type(SPACE_GLOBAL)), indices.items, indices.count, "");
    bounds.parts[BOUNDS_OFFSET] =
        LLVMBuildAdd(f->builder, bounds.parts[BOUNDS_OFFSET], build_address(f->builder, step), "");
    return bounds;
}

static struct bounds_values bounds_of_phi(struct checked_function *f, LLVMValueRef phi)
{
    struct bounds_values bounds;
    LLVMPositionBuilderBefore(f->builder, phi);
    for (unsigned i = 0; i < BOUNDS_PARTS; i++)
        bounds.parts[i] = LLVMBuildPhi(f->builder, bounds_part_type(i), "");
    set_bounds(f, phi, bounds); /* for a loop that leads back here */
    for (unsigned edge = 0; edge < LLVMCountIncoming(phi); edge++) {
        struct bounds_values incoming = bounds_of(f, LLVMGetIncomingValue(phi, edge));
        for (unsigned i = 0; i < BOUNDS_PARTS; i++)
            LLVMAddIncoming(bounds.parts[i], &incoming.parts[i], &(LLVMBasicBlockRef){LLVMGetIncomingBlock(phi, edge)},
                            1);
    }
    return bounds;
}

static struct bounds_values bounds_of_select(struct checked_function *f, LLVMValueRef select)
{
    struct bounds_values yes = bounds_of(f, LLVMGetOperand(select, 1)), no = bounds_of(f, LLVMGetOperand(select, 2));
    position_for(f, select);
    for (unsigned i = 0; i < BOUNDS_PARTS; i++)
        yes.parts[i] = LLVMBuildSelect(f->builder, LLVMGetOperand(select, 0), yes.parts[i], no.parts[i], "");
    return yes;
}

static struct bounds_values bounds_of_constant(struct checked_module *checked, LLVMValueRef global)
{
    uint32_t origin = add_origin(
        checked, strstr(name_of(global), "..str") ? "a string literal" : describe_global("constant", name_of(global)));
    return whole_object(size_of(checked->module, LLVMGlobalGetValueType(global)), origin | ORIGIN_READ_ONLY);
}

static struct bounds_values recall_bounds(struct checked_function *f, LLVMValueRef pointer)
{
    position_for(f, pointer);
    LLVMValueRef found = build_variable(f->builder, LLVMArrayType2(LLVMInt64Type(), BOUNDS_PARTS));
    set_name(found, TEMPORARY_PREFIX);
    BUILD_HOOK(f, recall, LLVMVoidType(),
               build_address(f->builder, LLVMIsALoadInst(pointer) ? address_of(pointer) : NULL),
               build_address(f->builder, pointer), found);
    return load_bounds(f->builder, found);
}

static struct bounds_values derive_bounds(struct checked_function *f, LLVMValueRef pointer)
{
    if (LLVMIsNull(pointer) || LLVMIsUndef(pointer))
        return whole_object(0, ORIGIN_NULL | ORIGIN_NAMELESS);
    if (LLVMIsAGlobalVariable(pointer))
        return bounds_of_constant(f->checked, pointer);
    if (calls(pointer, VARIABLE_MARKER))
        return (struct bounds_values){{const_i64(0), LLVMGetOperand(pointer, 1), LLVMGetOperand(pointer, 2)}};
    switch (LLVMIsAConstantExpr(pointer) ? LLVMGetConstOpcode(pointer) : LLVMGetInstructionOpcode(pointer)) {
    case LLVMAlloca:
        return whole_object(size_of(f->checked->module, LLVMGetAllocatedType(pointer)),
                            add_origin(f->checked, describe_private(f->checked, pointer)));
    case LLVMGetElementPtr: return bounds_of_element(f, pointer);
    case LLVMAddrSpaceCast:
    case LLVMBitCast:
    case LLVMFreeze: return bounds_of(f, LLVMGetOperand(pointer, 0));
    case LLVMPHI: return bounds_of_phi(f, pointer);
    case LLVMSelect: return bounds_of_select(f, pointer);
    default: return recall_bounds(f, pointer);
    }
}

struct bounds_values bounds_of(struct checked_function *f, LLVMValueRef pointer)
{
    if (!map_get(&f->bounds, pointer))
        set_bounds(f, pointer, derive_bounds(f, pointer));
    return *(struct bounds_values *)map_get(&f->bounds, pointer);
}

void remember_bounds(struct checked_function *f, LLVMValueRef instruction, LLVMValueRef slot, LLVMValueRef pointer)
{
    struct bounds_values bounds = bounds_of(f, pointer);
    LLVMPositionBuilderBefore(f->builder, instruction);
    BUILD_HOOK(f, remember, LLVMVoidType(), build_address(f->builder, slot), build_address(f->builder, pointer),
               bounds.parts[BOUNDS_OFFSET], bounds.parts[BOUNDS_SIZE], bounds.parts[BOUNDS_ORIGIN]);
}
