/* Carries the marks of unwritten memory through arithmetic, to where a value is used. In doubt, a value is written. */
#include "compiler/analysis/access.h"
#include "compiler/check/checked.h"

unsigned element_count(LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(element_type(type))) {
    case LLVMIntegerTypeKind:
    case LLVMHalfTypeKind:
    case LLVMFloatTypeKind:
    case LLVMDoubleTypeKind: return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetVectorSize(type) : 1;
    default: return 0;
    }
}

LLVMTypeRef marks_type(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMVectorType(LLVMInt8Type(), LLVMGetVectorSize(type))
                                                       : LLVMInt8Type();
}

static LLVMValueRef build_extreme(LLVMBuilderRef builder, const char *intrinsic, LLVMValueRef a, LLVMValueRef b)
{
    return build_intrinsic(builder, intrinsic, &(LLVMTypeRef){LLVMTypeOf(a)}, 1, (LLVMValueRef[]){a, b}, 2);
}

LLVMValueRef build_lesser_marks(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b)
{
    return a && b ? build_extreme(builder, "llvm.umin", a, b) : NULL;
}

static LLVMValueRef build_either(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b)
{
    if (!a || !b)
        return a ? a : b;
    return build_extreme(builder, "llvm.umax", a, b);
}

/* One mark, which is 0 unless every element is unwritten. */
static LLVMValueRef build_common_mark(LLVMBuilderRef builder, LLVMValueRef marks)
{
    if (!marks || LLVMGetTypeKind(LLVMTypeOf(marks)) != LLVMVectorTypeKind)
        return marks;
    LLVMValueRef common = LLVMBuildExtractElement(builder, marks, const_i32(0), "");
    for (unsigned i = 1; i < LLVMGetVectorSize(LLVMTypeOf(marks)); i++)
        common = build_lesser_marks(builder, common, LLVMBuildExtractElement(builder, marks, const_i32(i), ""));
    return common;
}

/* Fits them to a value of another shape. */
static LLVMValueRef build_reshaped(LLVMBuilderRef builder, LLVMValueRef marks, LLVMTypeRef type)
{
    if (!marks || LLVMTypeOf(marks) == marks_type(type))
        return marks;
    LLVMValueRef common = build_common_mark(builder, marks);
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? build_splat(builder, common, LLVMGetVectorSize(type)) : common;
}

static LLVMValueRef or_zeros(LLVMValueRef marks, LLVMValueRef value)
{
    return marks ? marks : LLVMConstNull(marks_type(LLVMTypeOf(value)));
}

static LLVMValueRef marks_of(struct checked_function *f, LLVMValueRef value);

static LLVMValueRef marks_of_phi(struct checked_function *f, LLVMValueRef phi)
{
    LLVMPositionBuilderBefore(f->builder, phi);
    LLVMValueRef marks = LLVMBuildPhi(f->builder, marks_type(LLVMTypeOf(phi)), "");
    map_put(&f->marks, phi, marks); /* for a loop that leads back here */
    for (unsigned edge = 0; edge < LLVMCountIncoming(phi); edge++) {
        LLVMValueRef incoming = or_zeros(marks_of(f, LLVMGetIncomingValue(phi, edge)), phi);
        LLVMAddIncoming(marks, &incoming, &(LLVMBasicBlockRef){LLVMGetIncomingBlock(phi, edge)}, 1);
    }
    return marks;
}

/* A zero that was written wipes out the other operand. An unwritten value may be undefined, so it is frozen. */
static LLVMValueRef build_product_marks(LLVMBuilderRef builder, LLVMValueRef product, LLVMValueRef *marks)
{
    LLVMValueRef result = build_lesser_marks(builder, marks[0], marks[1]);
    for (unsigned i = 0; i < 2; i++) {
        if (!marks[i])
            continue;
        LLVMValueRef is_wiped =
            LLVMBuildIsNull(builder, LLVMBuildFreeze(builder, LLVMGetOperand(product, 1 - i), ""), "");
        result =
            build_either(builder, result, LLVMBuildSelect(builder, is_wiped, or_zeros(NULL, product), marks[i], ""));
    }
    return result;
}

/* An element that is only padding, as the fourth of a float3 is, goes with the first. */
static LLVMValueRef build_shuffled_marks(LLVMBuilderRef builder, LLVMValueRef shuffle, LLVMValueRef *marks)
{
    unsigned count = LLVMGetNumMaskElements(shuffle);
    LLVMValueRef *indices = NEW(LLVMValueRef, count), input = LLVMGetOperand(shuffle, 0);
    for (unsigned i = 0; i < count; i++) {
        int index = LLVMGetMaskValue(shuffle, i);
        bool is_padding = index == LLVMGetUndefMaskElem() || (index == 3 && element_count(LLVMTypeOf(input)) == 3 &&
                                                              LLVMIsConstant(LLVMGetOperand(shuffle, 1)));
        indices[i] = const_i32(is_padding ? 0 : (unsigned)index);
    }
    return LLVMBuildShuffleVector(builder, or_zeros(marks[0], input), or_zeros(marks[1], input),
                                  LLVMConstVector(indices, count), "");
}

static LLVMValueRef build_element_number(LLVMBuilderRef builder, LLVMValueRef index, LLVMValueRef vector)
{
    LLVMValueRef count = LLVMConstInt(LLVMTypeOf(index), LLVMGetVectorSize(LLVMTypeOf(vector)), false);
    return LLVMBuildURem(builder, LLVMIsAConstantInt(index) ? index : LLVMBuildFreeze(builder, index, ""), count, "");
}

/* The operands that it is a function of, element by element unless it is one of the cases below. */
static unsigned count_inputs(LLVMValueRef instruction)
{
    if (LLVMIsACallInst(instruction))
        return calls(instruction, "llvm.") && !has_side_effects(instruction) && !calls(instruction, "llvm.fsh")
                   ? LLVMGetNumArgOperands(instruction)
                   : 0;
    return address_of(instruction) ? 0 : operand_count(instruction);
}

static LLVMValueRef derive_marks(struct checked_function *f, LLVMValueRef value)
{
    enum { MOST_INPUTS = 3 };
    if (LLVMIsAPHINode(value))
        return marks_of_phi(f, value);
    LLVMValueRef marks[MOST_INPUTS] = {0}, result = NULL;
    unsigned count = smaller(MOST_INPUTS, count_inputs(value));
    for (unsigned i = 0; i < count; i++)
        marks[i] = marks_of(f, LLVMGetOperand(value, i));
    if (!marks[0] && !marks[1] && !marks[2])
        return NULL;
    LLVMBuilderRef builder = f->builder;
    LLVMValueRef first = LLVMGetOperand(value, 0);
    LLVMPositionBuilderBefore(builder, value);
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMAnd:
    case LLVMMul: return build_product_marks(builder, value, marks);
    case LLVMOr: return build_lesser_marks(builder, marks[0], marks[1]); /* which may fill a word a part at a time */
    case LLVMShuffleVector: return build_shuffled_marks(builder, value, marks);
    case LLVMExtractElement:
        return LLVMBuildExtractElement(builder, or_zeros(marks[0], first),
                                       build_element_number(builder, LLVMGetOperand(value, 1), first), "");
    case LLVMInsertElement:
        return LLVMBuildInsertElement(builder, or_zeros(marks[0], first), or_zeros(marks[1], LLVMGetOperand(value, 1)),
                                      build_element_number(builder, LLVMGetOperand(value, 2), first), "");
    case LLVMSelect:
        result = LLVMBuildSelect(builder, LLVMBuildFreeze(builder, first, ""), or_zeros(marks[1], value),
                                 or_zeros(marks[2], value), "");
        return build_either(builder, result, build_reshaped(builder, marks[0], LLVMTypeOf(value)));
    default:
        for (unsigned i = 0; i < count; i++)
            result = build_either(builder, result, build_reshaped(builder, marks[i], LLVMTypeOf(value)));
        return result;
    }
}

/* Moves the builder. They are ready wherever the value is. */
static LLVMValueRef marks_of(struct checked_function *f, LLVMValueRef value)
{
    if (!LLVMIsAInstruction(value) || !element_count(LLVMTypeOf(value)))
        return NULL;
    if (!map_get(&f->marks, value)) {
        map_put(&f->marks, value, or_zeros(NULL, value)); /* Code that is never reached may use its own result. */
        map_put(&f->marks, value, or_zeros(derive_marks(f, value), value));
    }
    LLVMValueRef marks = map_get(&f->marks, value);
    return LLVMIsNull(marks) ? NULL : marks;
}

/* A vector counts only if all of it is unwritten, since programs store those with a spare element. */
static void check_use(struct checked_function *f, LLVMValueRef instruction, LLVMValueRef value, enum use use)
{
    LLVMValueRef marks = marks_of(f, value);
    if (!marks)
        return;
    LLVMBuilderRef builder = f->builder;
    LLVMPositionBuilderBefore(builder, instruction);
    LLVMValueRef mark = LLVMBuildZExt(builder, build_common_mark(builder, marks), LLVMInt32Type(), "");
    split_before(builder, instruction);
    LLVMBasicBlockRef onward = LLVMGetInstructionParent(instruction), unwritten = append_block(builder, "unwritten");
    build_likely_branch(builder, LLVMBuildIsNull(builder, mark, ""), onward, unwritten);
    LLVMPositionBuilderAtEnd(builder, unwritten);
    LLVMValueRef may_go_on =
        BUILD_HOOK(f, use_unwritten, LLVMInt32Type(), site_of(f, instruction), f->item, const_i32(use), mark);
    LLVMBuildCondBr(builder, LLVMBuildIsNull(builder, may_go_on, ""), return_at_once(f), onward);
}

/* Adding to a counter leaves it as unwritten as it was. */
static void follow_write(struct checked_function *f, LLVMValueRef write)
{
    LLVMValueRef value = LLVMGetOperand(write, LLVMIsAStoreInst(write) ? 0 : operand_count(write) - 1);
    LLVMValueRef address = map_get(&f->marks_of_writes, write);
    bool adds = LLVMIsAAtomicRMWInst(write) && (LLVMGetAtomicRMWBinOp(write) == LLVMAtomicRMWBinOpAdd ||
                                                LLVMGetAtomicRMWBinOp(write) == LLVMAtomicRMWBinOpSub);
    if (space_reached_by(address_of(write)) == SPACE_GLOBAL) {
        check_use(f, write, value, USE_AS_RESULT);
    } else if (address && !adds) {
        LLVMValueRef marks = LLVMIsAStoreInst(write) ? marks_of(f, value) : NULL;
        LLVMPositionBuilderBefore(f->builder, write);
        store_marks(f, address, LLVMTypeOf(value), marks);
    }
}

void follow_marks(struct checked_function *f, LLVMValueRef instruction)
{
    if (address_of(instruction) && !LLVMIsALoadInst(instruction))
        follow_write(f, instruction);
    else if (is_in_builtin(instruction))
        return;
    else if (LLVMIsASwitchInst(instruction) || (LLVMIsABranchInst(instruction) && LLVMIsConditional(instruction)))
        check_use(f, instruction,
                  LLVMIsASwitchInst(instruction) ? LLVMGetOperand(instruction, 0) : LLVMGetCondition(instruction),
                  USE_IN_CONDITION);
    else if (LLVMIsAGetElementPtrInst(instruction))
        for (unsigned i = 1; i < operand_count(instruction); i++)
            check_use(f, instruction, LLVMGetOperand(instruction, i), USE_AS_INDEX);
}
