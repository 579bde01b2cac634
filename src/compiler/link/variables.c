/* Each kernel is compiled alone, so variables that kernels share cannot live in any kernel's code. */
#include "abi/metadata.h"
#include "compiler/link/link.h"
#include "compiler/support/constants.h"
#include "compiler/support/edit.h"
#include "compiler/support/map.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* An attribute of the initialiser kernel. */
static const char size_attribute[] = "clarion-variable-bytes";
/* Metadata of an instruction: see program_variable_at. */
static const char variable_tag[] = "clarion.variable";

struct block {
    LLVMModuleRef module;
    value_list variables;
    struct map offsets; /* from a variable to its offset, as an LLVM constant */
    struct map stand_ins;
    uint64_t size, alignment;
};

static void place(struct block *block, LLVMValueRef variable);

/* Constant data that a variable points to must outlive the initialiser's code, and have one address in all kernels. */
static void place_targets(struct block *block, LLVMValueRef constant)
{
    if (LLVMIsAGlobalVariable(constant))
        place(block, constant);
    else if (!LLVMIsAGlobalValue(constant))
        for (unsigned i = 0; i < operand_count(constant); i++)
            place_targets(block, LLVMGetOperand(constant, i));
}

/* Constant data that points to a variable is only known once the block has an address. */
static void place_referrers(struct block *block, LLVMValueRef value)
{
    FOR_EACH_USE (use, value) {
        LLVMValueRef user = LLVMGetUser(use);
        if (LLVMIsAGlobalVariable(user))
            place(block, user);
        else if (LLVMIsAConstant(user))
            place_referrers(block, user);
    }
}

static void place(struct block *block, LLVMValueRef variable)
{
    if (map_get(&block->offsets, variable))
        return;
    unsigned alignment = LLVMPreferredAlignmentOfGlobal(LLVMGetModuleDataLayout(block->module), variable);
    block->alignment = alignment > block->alignment ? alignment : block->alignment;
    uint64_t offset = align_up(block->size, alignment);
    uint64_t size = size_of(block->module, LLVMGlobalGetValueType(variable));
    block->size = offset + (size ? size : 1);
    map_put(&block->offsets, variable, const_i64(offset));
    PUSH(block->variables, variable);
    place_targets(block, LLVMGetInitializer(variable));
    place_referrers(block, variable);
}

static bool holds_address(LLVMValueRef constant)
{
    if (LLVMIsAGlobalValue(constant))
        return true;
    for (unsigned i = 0; i < operand_count(constant); i++)
        if (holds_address(LLVMGetOperand(constant, i)))
            return true;
    return false;
}

static void build_copy(LLVMModuleRef module, LLVMBuilderRef builder, LLVMValueRef address, LLVMValueRef value)
{
    LLVMValueRef size = const_i64(size_of(module, LLVMTypeOf(value)));
    if (LLVMIsNull(value) || LLVMIsUndef(value)) {
        LLVMBuildMemSet(builder, address, LLVMConstNull(LLVMInt8Type()), size, 1);
        return;
    }
    LLVMValueRef original = LLVMAddGlobalInAddressSpace(module, LLVMTypeOf(value), "first_value", SPACE_CONSTANT);
    LLVMSetInitializer(original, value);
    LLVMSetGlobalConstant(original, true);
    LLVMSetLinkage(original, LLVMInternalLinkage);
    LLVMBuildMemCpy(builder, address, 1, original, 1, size);
}

static void build_first_value(LLVMModuleRef module, LLVMBuilderRef builder, LLVMValueRef address, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    bool aggregate = LLVMGetTypeKind(type) == LLVMStructTypeKind || LLVMGetTypeKind(type) == LLVMArrayTypeKind;
    if (!aggregate) {
        LLVMSetAlignment(LLVMBuildStore(builder, value, address), 1);
    } else if (!holds_address(value)) {
        build_copy(module, builder, address, value);
    } else {
        for (unsigned i = 0; i < operand_count(value); i++) {
            LLVMValueRef indices[] = {const_i32(0), const_i32(i)};
            LLVMValueRef element = LLVMBuildGEP2(builder, type, address, indices, 2, "");
            build_first_value(module, builder, element, LLVMGetOperand(value, i));
        }
    }
}

static LLVMValueRef build_block_address(LLVMBuilderRef builder, const struct block *block, LLVMValueRef variable)
{
    LLVMTypeRef type = LLVMFunctionType(pointer_type(SPACE_GLOBAL), NULL, 0, false);
    LLVMValueRef primitive = declare_function(block->module, "__clarion_variables", type);
    add_attribute(primitive, WHOLE_FUNCTION, "memory", 0);
    add_attribute(primitive, WHOLE_FUNCTION, "nounwind", 0);
    add_attribute(primitive, WHOLE_FUNCTION, "willreturn", 0);
    LLVMValueRef start = build_call(builder, primitive, NULL, 0), offset = map_get(&block->offsets, variable);
    if (block->alignment > MAX_TYPE_ALIGNMENT) {
        LLVMValueRef negated = LLVMBuildNeg(builder, LLVMBuildPtrToInt(builder, start, LLVMInt64Type(), ""), "");
        offset = LLVMBuildAdd(builder, LLVMBuildAnd(builder, negated, const_i64(block->alignment - 1), ""), offset, "");
    }
    return build_byte_offset(builder, start, offset);
}

static LLVMValueRef build_replacement(LLVMBuilderRef builder, LLVMValueRef variable, void *context)
{
    struct block *block = context;
    if (!map_get(&block->stand_ins, variable))
        map_put(&block->stand_ins, variable, add_stand_in(variable));
    LLVMValueRef address = build_block_address(builder, block, variable);
    LLVMValueRef facts[] = {LLVMMDString(name_of(variable), (unsigned)strlen(name_of(variable))),
                            const_i64(size_of(module_of(address), LLVMGlobalGetValueType(variable))),
                            map_get(&block->stand_ins, variable)};
    set_metadata(address, variable_tag, LLVMMDNode(facts, COUNT_OF(facts)));
    return LLVMBuildPointerCast(builder, address, LLVMTypeOf(variable), "");
}

static void add_initialiser(const struct block *block)
{
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidType(), NULL, 0, false);
    LLVMValueRef kernel = LLVMAddFunction(block->module, VARIABLE_INITIALISER_KERNEL, type);
    LLVMSetFunctionCallConv(kernel, LLVMSPIRKERNELCallConv);
    LLVMAddTargetDependentFunctionAttr(kernel, size_attribute, arena_format("%" PRIu64, block->size));
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMPositionBuilderAtEnd(builder, LLVMAppendBasicBlock(kernel, ""));
    FOR_EACH (variable, block->variables)
        build_first_value(block->module, builder, build_block_address(builder, block, *variable),
                          LLVMGetInitializer(*variable));
    LLVMValueRef constructors = LLVMGetNamedFunction(block->module, CONSTRUCTORS_FUNCTION);
    if (constructors)
        build_call(builder, constructors, NULL, 0);
    LLVMBuildRetVoid(builder);
    LLVMDisposeBuilder(builder);
}

void lower_variables(LLVMModuleRef module)
{
    struct block block = {.module = module, .alignment = MAX_TYPE_ALIGNMENT};
    FOR_EACH_GLOBAL (global, module)
        if (space_of(global) == SPACE_GLOBAL && !LLVMIsDeclaration(global))
            place(&block, global);
    if (LLVMGetNamedFunction(module, CONSTRUCTORS_FUNCTION))
        LLVMSetLinkage(LLVMGetNamedFunction(module, CONSTRUCTORS_FUNCTION), LLVMInternalLinkage);
    if (!block.variables.count)
        return;
    block.size += block.alignment - MAX_TYPE_ALIGNMENT; /* A device aligns the block only that far. */
    add_initialiser(&block);
    FOR_EACH (variable, block.variables)
        LLVMSetInitializer(*variable, NULL);
    FOR_EACH (variable, block.variables) {
        expand_constants_around(*variable);
        replace_in_each_function(*variable, build_replacement, &block);
    }
    FOR_EACH (variable, block.variables) {
        LLVMReplaceAllUsesWith(*variable, LLVMGetPoison(LLVMTypeOf(*variable)));
        LLVMDeleteGlobal(*variable);
    }
}

struct program_variable program_variable_at(LLVMValueRef instruction)
{
    LLVMValueRef facts = LLVMIsAGetElementPtrInst(instruction) ? get_metadata(instruction, variable_tag) : NULL;
    if (!facts)
        return (struct program_variable){0};
    unsigned length;
    const char *name = LLVMGetMDString(LLVMGetOperand(facts, 0), &length);
    return (struct program_variable){arena_format("%.*s", (int)length, name),
                                     LLVMConstIntGetZExtValue(LLVMGetOperand(facts, 1)), LLVMGetOperand(facts, 2)};
}

uint64_t variable_bytes(LLVMModuleRef module)
{
    LLVMValueRef kernel = LLVMGetNamedFunction(module, VARIABLE_INITIALISER_KERNEL);
    LLVMAttributeRef size =
        kernel ? LLVMGetStringAttributeAtIndex(kernel, WHOLE_FUNCTION, size_attribute, strlen(size_attribute)) : NULL;
    unsigned length;
    return size ? strtoull(LLVMGetStringAttributeValue(size, &length), NULL, 10) : 0;
}
