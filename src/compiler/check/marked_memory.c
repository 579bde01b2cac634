/* The marks of memory that was never written: see abi/check.h. The driver keeps local memory's. A private variable
 * doubles in size to hold its own, so they go wherever later passes move it, and vanish with it into registers. */
#include "compiler/analysis/access.h"
#include "compiler/check/checked.h"
#include "compiler/passes/barriers.h"
#include "compiler/support/source_text.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { LARGEST_VALUE_BYTES = 128 };

static bool derives_pointer(LLVMValueRef user)
{
    return LLVMIsAGetElementPtrInst(user) || LLVMIsAAddrSpaceCastInst(user) || LLVMIsAPHINode(user) ||
           LLVMIsASelectInst(user) || LLVMIsAFreezeInst(user);
}

/* A write through a pointer that has lost its bounds would leave the marks behind. */
static bool escapes(LLVMValueRef pointer, struct map *seen)
{
    if (!set_add(seen, pointer))
        return false;
    FOR_EACH_USE (use, pointer) {
        LLVMValueRef user = LLVMGetUser(use), callee = callee_of(user);
        if (derives_pointer(user)) {
            if (escapes(user, seen))
                return true;
        } else if (callee && !LLVMIsDeclaration(callee)) {
            for (unsigned i = 0; i < LLVMCountParams(callee); i++)
                if (LLVMGetOperand(user, i) == pointer && escapes(LLVMGetParam(callee, i), seen))
                    return true;
        } else if (address_of(user) ? LLVMIsAStoreInst(user) && LLVMGetOperand(user, 0) == pointer
                                    : !LLVMIsAMemIntrinsic(user) && !is_hint(user) && !LLVMIsAICmpInst(user)) {
            return true;
        }
    }
    return false;
}

void find_unescaped_variables(struct checked_module *checked)
{
    FOR_EACH_FUNCTION (function, checked->module)
        FOR_EACH_INSTRUCTION_IN (instruction, function)
            if (LLVMIsAAllocaInst(instruction) && LLVMIsAConstantInt(LLVMGetOperand(instruction, 0)) &&
                LLVMConstIntGetZExtValue(LLVMGetOperand(instruction, 0)) == 1 &&
                !escapes(instruction, &(struct map){0}))
                set_add(&checked->unescaped, instruction);
}

/* Few origins have a mark of their own, so variables of one name share. */
static uint32_t origin_of_variable(struct checked_module *checked, LLVMValueRef variable)
{
    const char *description = describe_private(checked, variable);
    for (uint32_t origin = 0; origin < smaller(MARK_OF_UNNAMED, checked->names.count); origin++)
        if (!strcmp(checked->names.items[origin], description))
            return origin;
    return add_origin(checked, description);
}

static void mark_variable(struct checked_function *f, LLVMValueRef before, LLVMValueRef variable, uint64_t size,
                          uint8_t mark)
{
    LLVMPositionBuilderBefore(f->builder, before);
    LLVMBuildMemSet(f->builder, build_byte_offset(f->builder, variable, const_i64(size)),
                    LLVMConstInt(LLVMInt8Type(), mark, false), const_i64(size), 1);
}

/* A variable is unwritten again whenever its scope is entered. */
static void add_marks_to(struct checked_function *f, LLVMValueRef old)
{
    uint64_t size = size_of(f->checked->module, LLVMGetAllocatedType(old));
    uint32_t origin = origin_of_variable(f->checked, old);
    uint8_t mark = is_in_builtin(old) ? 0 : mark_of_origin(origin);
    LLVMPositionBuilderBefore(f->builder, old);
    LLVMTypeRef halves[] = {LLVMGetAllocatedType(old), LLVMArrayType2(LLVMInt8Type(), size)};
    LLVMValueRef variable = LLVMBuildAlloca(f->builder, LLVMStructType(halves, 2, false), name_of(old));
    LLVMSetAlignment(variable, LLVMGetAlignment(old));
    replace_instruction(old, variable);
    set_bounds(f, variable, whole_object(size, origin | ORIGIN_MARKED));
    value_list users = users_of(variable);
    mark_variable(f, f->start, variable, size, mark);
    FOR_EACH (user, users) {
        if (calls(*user, "llvm.lifetime.start"))
            mark_variable(f, *user, variable, size, mark);
        if (calls(*user, "llvm.lifetime."))
            PUSH(f->obsolete, *user);
    }
}

void add_marks_to_variables(struct checked_function *f)
{
    value_list variables = {0};
    FOR_EACH_INSTRUCTION (instruction, LLVMGetEntryBasicBlock(f->function))
        if (LLVMIsAAllocaInst(instruction) && map_get(&f->checked->unescaped, instruction))
            PUSH(variables, instruction);
    FOR_EACH (variable, variables) {
        map_put(&f->checked->unescaped, *variable, NULL); /* Its address may be used again. */
        add_marks_to(f, *variable);
    }
}

static LLVMValueRef no_marks(void)
{
    return LLVMConstNull(pointer_type(SPACE_PRIVATE));
}

/* These two keep to constants where they can, which the builder does only if every operand is one. */
static LLVMValueRef build_choice(LLVMBuilderRef builder, LLVMValueRef condition, LLVMValueRef yes, LLVMValueRef no)
{
    if (LLVMIsAConstantInt(condition))
        return LLVMIsNull(condition) ? no : yes;
    return LLVMBuildSelect(builder, condition, yes, no, "");
}

static LLVMValueRef build_has_marks(LLVMBuilderRef builder, LLVMValueRef address)
{
    if (!address || LLVMIsAGetElementPtrInst(address))
        return LLVMConstInt(LLVMInt1Type(), address != NULL, false);
    return LLVMBuildIsNotNull(builder, address, "");
}

LLVMValueRef build_marks_address(struct checked_function *f, LLVMValueRef pointer, struct bounds_values bounds,
                                 LLVMValueRef verdict)
{
    LLVMBuilderRef builder = f->builder;
    LLVMValueRef address = no_marks();
    enum address_space space = space_reached_by(pointer);
    if (verdict && (space == SPACE_LOCAL || space == SPACE_GENERIC))
        address = LLVMBuildSelect(builder, LLVMBuildICmp(builder, LLVMIntUGT, verdict, const_i64(VERDICT_ALLOWED), ""),
                                  LLVMBuildIntToPtr(builder, verdict, pointer_type(SPACE_PRIVATE), ""), address, "");
    if (space == SPACE_PRIVATE || space == SPACE_GENERIC) {
        LLVMValueRef is_marked = LLVMBuildIsNotNull(
            builder, LLVMBuildAnd(builder, bounds.parts[BOUNDS_ORIGIN], const_i32(ORIGIN_MARKED), ""), "");
        LLVMValueRef own = LLVMBuildPointerCast(builder, pointer, pointer_type(SPACE_PRIVATE), "");
        address = build_choice(builder, is_marked, build_byte_offset(builder, own, bounds.parts[BOUNDS_SIZE]), address);
    }
    return address == no_marks() ? NULL : address;
}

/* For an access that may turn out to have no marks, these give zeros to read, or bytes to write over. */
static LLVMValueRef build_address_to_read(struct checked_function *f, LLVMValueRef address)
{
    LLVMValueRef has_marks = build_has_marks(f->builder, address);
    if (!f->zero_marks && !LLVMIsAConstantInt(has_marks))
        f->zero_marks =
            add_constant(f->checked->module, LLVMConstNull(LLVMArrayType2(LLVMInt8Type(), LARGEST_VALUE_BYTES)));
    return build_choice(f->builder, has_marks, address, f->zero_marks);
}

static LLVMValueRef build_address_to_write(struct checked_function *f, LLVMValueRef address)
{
    LLVMValueRef has_marks = build_has_marks(f->builder, address);
    if (!f->discarded_marks && !LLVMIsAConstantInt(has_marks)) {
        f->discarded_marks = build_variable(f->builder, LLVMArrayType2(LLVMInt8Type(), LARGEST_VALUE_BYTES));
        set_name(f->discarded_marks, TEMPORARY_PREFIX);
    }
    return build_choice(f->builder, has_marks, address, f->discarded_marks);
}

/* 0 unless it is a number or a vector whose elements are whole bytes. */
static unsigned element_bytes(const struct checked_function *f, LLVMTypeRef type)
{
    if (!element_count(type) || size_of(f->checked->module, element_type(type)) > sizeof(uint64_t) ||
        size_of(f->checked->module, type) > LARGEST_VALUE_BYTES ||
        LLVMSizeOfTypeInBits(LLVMGetModuleDataLayout(f->checked->module), element_type(type)) % 8)
        return 0;
    return (unsigned)LLVMStoreSizeOfType(LLVMGetModuleDataLayout(f->checked->module), element_type(type));
}

/* Takes `count` of the bytes: each one that is `first` plus a multiple of `step`, and repeats it. */
static LLVMValueRef build_selection(LLVMBuilderRef builder, LLVMValueRef bytes, unsigned count, unsigned first,
                                    unsigned step, unsigned repeats)
{
    LLVMValueRef *indices = NEW(LLVMValueRef, count);
    for (unsigned i = 0; i < count; i++)
        indices[i] = const_i32(first + i / repeats * step);
    return LLVMBuildShuffleVector(builder, bytes, LLVMGetPoison(LLVMTypeOf(bytes)), LLVMConstVector(indices, count),
                                  "");
}

static LLVMValueRef build_mark_at(LLVMBuilderRef builder, LLVMValueRef marks, LLVMTypeRef type, unsigned size,
                                  unsigned byte)
{
    if (LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        return build_selection(
            builder, LLVMBuildBitCast(builder, marks, LLVMVectorType(LLVMInt8Type(), element_count(type) * size), ""),
            element_count(type), byte, size, 1);
    return LLVMBuildTrunc(builder,
                          LLVMBuildLShr(builder, marks, LLVMConstInt(LLVMTypeOf(marks), 8ULL * byte, false), ""),
                          LLVMInt8Type(), "");
}

/* Integers of the elements' size, so that the marks can live in the same kind of registers. */
static LLVMTypeRef stored_marks_type(LLVMTypeRef type, unsigned size)
{
    LLVMTypeRef element = LLVMIntType(8 * size);
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMVectorType(element, element_count(type)) : element;
}

/* An element with either end written counts as written: programs fill words a part at a time, and mask the rest. */
LLVMValueRef load_marks(struct checked_function *f, LLVMValueRef address, LLVMTypeRef type)
{
    unsigned size = element_bytes(f, type);
    if (!address || !size)
        return NULL;
    LLVMValueRef stored =
        build_aligned_load(f->builder, stored_marks_type(type, size), build_address_to_read(f, address), 1);
    return build_lesser_marks(f->builder, build_mark_at(f->builder, stored, type, size, 0),
                              build_mark_at(f->builder, stored, type, size, size - 1));
}

void store_marks(struct checked_function *f, LLVMValueRef address, LLVMTypeRef type, LLVMValueRef marks)
{
    unsigned size = element_bytes(f, type);
    if (!size) {
        copy_marks(f, address, NULL, const_i64(LLVMStoreSizeOfType(LLVMGetModuleDataLayout(f->checked->module), type)));
        return;
    }
    LLVMTypeRef stored_type = stored_marks_type(type, size);
    LLVMValueRef stored = LLVMConstNull(stored_type);
    if (marks && LLVMGetTypeKind(type) == LLVMVectorTypeKind)
        stored = LLVMBuildBitCast(
            f->builder, build_selection(f->builder, marks, element_count(type) * size, 0, 1, size), stored_type, "");
    else if (marks)
        stored = LLVMBuildMul(f->builder, LLVMBuildZExt(f->builder, marks, stored_type, ""),
                              LLVMConstInt(stored_type, UINT64_MAX / 255 >> (size < 8 ? 64 - 8 * size : 0), false), "");
    build_aligned_store(f->builder, stored, build_address_to_write(f, address), 1);
}

void copy_marks(struct checked_function *f, LLVMValueRef to, LLVMValueRef from, LLVMValueRef bytes)
{
    if (!to)
        return;
    LLVMBuilderRef builder = f->builder;
    LLVMValueRef none = const_i64(0), has_source = build_has_marks(builder, from);
    bytes = build_choice(builder, build_has_marks(builder, to), bytes, none);
    LLVMValueRef copied = build_choice(builder, has_source, bytes, none),
                 cleared = build_choice(builder, has_source, none, bytes);
    if (copied != none)
        LLVMBuildMemMove(builder, to, 1, from, 1, copied);
    if (cleared != none)
        LLVMBuildMemSet(builder, to, LLVMConstNull(LLVMInt8Type()), cleared, 1);
}
