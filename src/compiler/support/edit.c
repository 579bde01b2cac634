#include "compiler/support/edit.h"

#include <llvm-c/DebugInfo.h>
#include <string.h>

enum { USUAL_WEIGHT = 2000 };

LLVMModuleRef module_of(LLVMValueRef instruction)
{
    return LLVMGetGlobalParent(function_of(instruction));
}

bool is_integer_division(LLVMValueRef instruction)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    return opcode == LLVMSDiv || opcode == LLVMUDiv || opcode == LLVMSRem || opcode == LLVMURem;
}

bool is_bitwise_logic(LLVMValueRef value)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(value);
    return opcode == LLVMAnd || opcode == LLVMOr || opcode == LLVMXor;
}

LLVMTypeRef element_type(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMVectorTypeKind ? LLVMGetElementType(type) : type;
}

bool is_real_type(LLVMTypeRef type)
{
    return type == LLVMHalfType() || type == LLVMFloatType() || type == LLVMDoubleType();
}

unsigned count_instructions(LLVMValueRef function)
{
    unsigned count = 0;
    FOR_EACH_INSTRUCTION_IN (instruction, function)
        count++;
    return count;
}

unsigned count_instructions_in(LLVMBasicBlockRef block)
{
    unsigned count = 0;
    FOR_EACH_INSTRUCTION (instruction, block)
        count++;
    return count;
}

block_list predecessors_of(LLVMBasicBlockRef block)
{
    block_list list = {0};
    FOR_EACH_USE (use, LLVMBasicBlockAsValue(block))
        PUSH(list, LLVMGetInstructionParent(LLVMGetUser(use)));
    return list;
}

LLVMValueRef incoming_from(LLVMValueRef phi, LLVMBasicBlockRef from)
{
    unsigned i = 0;
    while (LLVMGetIncomingBlock(phi, i) != from)
        i++;
    return LLVMGetIncomingValue(phi, i);
}

LLVMBuilderRef builder_before(LLVMValueRef instruction)
{
    LLVMBuilderRef builder = LLVMCreateBuilder();
    LLVMPositionBuilderBefore(builder, instruction);
    return builder;
}

void position_after(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    do
        instruction = LLVMGetNextInstruction(instruction);
    while (LLVMIsAPHINode(instruction));
    LLVMPositionBuilderBefore(builder, instruction);
}

LLVMBasicBlockRef append_block(LLVMBuilderRef builder, const char *name)
{
    return LLVMAppendBasicBlock(LLVMGetBasicBlockParent(LLVMGetInsertBlock(builder)), name);
}

void move_instruction(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    const char *name = *name_of(instruction) ? arena_format("%s", name_of(instruction)) : "";
    LLVMInstructionRemoveFromParent(instruction);
    LLVMInsertIntoBuilderWithName(builder, instruction, name);
}

LLVMValueRef gather_variables(LLVMValueRef function)
{
    LLVMValueRef start = LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function));
    while (LLVMIsAAllocaInst(start))
        start = LLVMGetNextInstruction(start);
    LLVMBuilderRef builder = builder_before(start);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    for (LLVMValueRef instruction = start, next; instruction; instruction = next) {
        next = LLVMGetNextInstruction(instruction);
        if (LLVMIsAAllocaInst(instruction))
            move_instruction(builder, instruction);
    }
    LLVMDisposeBuilder(builder);
    return start;
}

/* The head moves, not the tail, since LLVM-C cannot tell the successors' phis of a new predecessor. */
LLVMBasicBlockRef split_before(LLVMBuilderRef builder, LLVMValueRef instruction)
{
    LLVMBasicBlockRef tail = LLVMGetInstructionParent(instruction), head = LLVMInsertBasicBlock(tail, "");
    value_list branches = users_of(LLVMBasicBlockAsValue(tail));
    FOR_EACH (branch, branches)
        for (unsigned i = 0; i < LLVMGetNumSuccessors(*branch); i++)
            if (LLVMGetSuccessor(*branch, i) == tail)
                LLVMSetSuccessor(*branch, i, head);
    LLVMPositionBuilderAtEnd(builder, head);
    LLVMSetCurrentDebugLocation2(builder, NULL);
    while (LLVMGetFirstInstruction(tail) != instruction)
        move_instruction(builder, LLVMGetFirstInstruction(tail));
    return head;
}

void build_likely_branch(LLVMBuilderRef builder, LLVMValueRef condition, LLVMBasicBlockRef usual,
                         LLVMBasicBlockRef rare)
{
    static const char kind[] = "branch_weights";
    LLVMValueRef weights[] = {LLVMMDString(kind, sizeof kind - 1), const_i32(USUAL_WEIGHT), const_i32(1)};
    set_metadata(LLVMBuildCondBr(builder, condition, usual, rare), "prof", LLVMMDNode(weights, COUNT_OF(weights)));
}

static uint64_t weight_of_edge(LLVMValueRef weights, unsigned successor)
{
    unsigned count = LLVMGetMDNodeNumOperands(weights);
    LLVMValueRef *operands = NEW(LLVMValueRef, count);
    LLVMGetMDNodeOperands(weights, operands);
    return LLVMConstIntGetZExtValue(operands[count - 2 + successor]);
}

bool is_unexpected(LLVMBasicBlockRef block)
{
    enum { UNEXPECTED_ODDS = 100 };
    block_list predecessors = predecessors_of(block);
    LLVMValueRef branch = predecessors.count == 1 ? LLVMGetBasicBlockTerminator(predecessors.items[0]) : NULL;
    LLVMValueRef weights = branch && LLVMGetNumSuccessors(branch) == 2 ? get_metadata(branch, "prof") : NULL;
    unsigned side = weights && LLVMGetSuccessor(branch, 1) == block;
    return weights && weight_of_edge(weights, side) * UNEXPECTED_ODDS < weight_of_edge(weights, !side);
}

LLVMValueRef build_splat(LLVMBuilderRef builder, LLVMValueRef scalar, unsigned length)
{
    LLVMValueRef poison = LLVMGetPoison(LLVMVectorType(LLVMTypeOf(scalar), length));
    LLVMValueRef first = LLVMBuildInsertElement(builder, poison, scalar, const_i32(0), "");
    return LLVMBuildShuffleVector(builder, first, poison, LLVMConstNull(LLVMVectorType(LLVMInt32Type(), length)), "");
}

LLVMValueRef build_shift_distance(LLVMBuilderRef builder, LLVMValueRef distance)
{
    LLVMTypeRef type = LLVMTypeOf(distance), element = element_type(type);
    unsigned bits = LLVMGetIntTypeWidth(element);
    if (bits & (bits - 1))
        return distance;
    LLVMValueRef mask = LLVMConstInt(element, bits - 1, false);
    return LLVMBuildAnd(builder, distance, type == element ? mask : build_splat(builder, mask, LLVMGetVectorSize(type)),
                        "");
}

static LLVMValueRef numbers_from(unsigned first, unsigned length)
{
    LLVMValueRef *numbers = NEW(LLVMValueRef, length);
    for (unsigned i = 0; i < length; i++)
        numbers[i] = const_i32(first + i);
    return LLVMConstVector(numbers, length);
}

LLVMValueRef build_slice(LLVMBuilderRef builder, LLVMValueRef vector, unsigned first, unsigned length)
{
    return LLVMBuildShuffleVector(builder, vector, LLVMGetPoison(LLVMTypeOf(vector)), numbers_from(first, length), "");
}

LLVMValueRef build_concatenation(LLVMBuilderRef builder, LLVMValueRef *vectors, unsigned count)
{
    for (; count > 1; count = (count + 1) / 2) {
        unsigned length = 2 * LLVMGetVectorSize(LLVMTypeOf(vectors[0]));
        LLVMValueRef picks = numbers_from(0, length), padding = LLVMGetPoison(LLVMTypeOf(vectors[0]));
        for (unsigned i = 0; i < count; i += 2)
            vectors[i / 2] =
                LLVMBuildShuffleVector(builder, vectors[i], i + 1 < count ? vectors[i + 1] : padding, picks, "");
    }
    return vectors[0];
}

LLVMValueRef build_trailing_zeros(LLVMBuilderRef builder, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value);
    return build_intrinsic(builder, "llvm.cttz", &type, 1, (LLVMValueRef[]){value, LLVMConstAllOnes(LLVMInt1Type())},
                           2);
}

LLVMValueRef build_minimum(LLVMBuilderRef builder, LLVMValueRef a, LLVMValueRef b)
{
    LLVMTypeRef type = LLVMTypeOf(a);
    return build_intrinsic(builder, "llvm.umin", &type, 1, (LLVMValueRef[]){a, b}, 2);
}

LLVMValueRef build_aligned_load(LLVMBuilderRef builder, LLVMTypeRef type, LLVMValueRef pointer, unsigned alignment)
{
    LLVMValueRef load = LLVMBuildLoad2(builder, type, pointer, "");
    LLVMSetAlignment(load, alignment);
    return load;
}

LLVMValueRef build_aligned_store(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef pointer, unsigned alignment)
{
    LLVMValueRef store = LLVMBuildStore(builder, value, pointer);
    LLVMSetAlignment(store, alignment);
    return store;
}

LLVMValueRef build_masked_load(LLVMBuilderRef builder, LLVMValueRef pointer, unsigned alignment, LLVMValueRef mask,
                               LLVMValueRef otherwise)
{
    LLVMTypeRef types[] = {LLVMTypeOf(otherwise), LLVMTypeOf(pointer)};
    const char *name = LLVMGetTypeKind(types[1]) == LLVMVectorTypeKind ? "llvm.masked.gather" : "llvm.masked.load";
    LLVMValueRef call = build_intrinsic(builder, name, types, 2, (LLVMValueRef[]){pointer, mask, otherwise}, 3);
    add_attribute(call, 1, "align", alignment);
    return call;
}

LLVMValueRef build_masked_store(LLVMBuilderRef builder, LLVMValueRef value, LLVMValueRef pointer, unsigned alignment,
                                LLVMValueRef mask)
{
    LLVMTypeRef types[] = {LLVMTypeOf(value), LLVMTypeOf(pointer)};
    const char *name = LLVMGetTypeKind(types[1]) == LLVMVectorTypeKind ? "llvm.masked.scatter" : "llvm.masked.store";
    LLVMValueRef call = build_intrinsic(builder, name, types, 2, (LLVMValueRef[]){value, pointer, mask}, 3);
    add_attribute(call, 2, "align", alignment);
    return call;
}

void build_opaque_use(LLVMBuilderRef builder, LLVMValueRef value)
{
    LLVMTypeRef type = LLVMTypeOf(value), signature = LLVMFunctionType(LLVMVoidType(), &type, 1, false);
    const char *constraints = LLVMGetTypeKind(type) == LLVMPointerTypeKind ? "X,~{memory}" : "r";
    LLVMValueRef nothing = LLVMGetInlineAsm(signature, "", 0, constraints, strlen(constraints), true, false,
                                            LLVMInlineAsmDialectATT, false);
    LLVMBuildCall2(builder, signature, nothing, &value, 1, "");
}

struct counted_loop begin_loop(LLVMBuilderRef builder, LLVMValueRef start, LLVMValueRef end, uint64_t step)
{
    LLVMBasicBlockRef before = LLVMGetInsertBlock(builder), header = append_block(builder, "loop");
    LLVMBuildBr(builder, header);
    LLVMPositionBuilderAtEnd(builder, header);
    LLVMValueRef counter = LLVMBuildPhi(builder, LLVMTypeOf(start), "");
    LLVMAddIncoming(counter, &start, &before, 1);
    return (struct counted_loop){header, counter, end, step};
}

LLVMValueRef end_loop(LLVMBuilderRef builder, struct counted_loop loop)
{
    LLVMBasicBlockRef latch = LLVMGetInsertBlock(builder), after = append_block(builder, "");
    LLVMValueRef next =
        LLVMBuildNUWAdd(builder, loop.counter, LLVMConstInt(LLVMTypeOf(loop.counter), loop.step, false), "");
    LLVMAddIncoming(loop.counter, &next, &latch, 1);
    LLVMValueRef branch =
        LLVMBuildCondBr(builder, LLVMBuildICmp(builder, LLVMIntULT, next, loop.end, ""), loop.header, after);
    LLVMPositionBuilderAtEnd(builder, after);
    return branch;
}

static value_list loop_properties(LLVMValueRef back_branch)
{
    LLVMValueRef node = get_metadata(back_branch, "llvm.loop");
    value_list properties = {0};
    for (unsigned i = 1; node && i < operand_count(node); i++)
        PUSH(properties, LLVMGetOperand(node, i));
    return properties;
}

bool has_loop_property(LLVMValueRef back_branch, const char *prefix)
{
    value_list properties = loop_properties(back_branch);
    FOR_EACH (property, properties) {
        LLVMValueRef name = operand_count(*property) ? LLVMGetOperand(*property, 0) : NULL;
        unsigned length = 0;
        const char *text = name ? LLVMGetMDString(name, &length) : NULL;
        if (length >= strlen(prefix) && text && !memcmp(text, prefix, strlen(prefix)))
            return true;
    }
    return false;
}

/* A loop's metadata must refer to itself. */
void set_loop_property(LLVMValueRef back_branch, const char *name, LLVMValueRef value)
{
    LLVMContextRef context = LLVMGetGlobalContext();
    LLVMValueRef property =
        LLVMMDNode((LLVMValueRef[]){LLVMMDString(name, (unsigned)strlen(name)), value}, value ? 2 : 1);
    LLVMMetadataRef parts[] = {LLVMTemporaryMDNode(context, NULL, 0), LLVMValueAsMetadata(property)};
    LLVMValueRef node = LLVMMetadataAsValue(context, LLVMMDNodeInContext2(context, parts, COUNT_OF(parts)));
    LLVMMetadataReplaceAllUsesWith(parts[0], LLVMValueAsMetadata(node));
    set_metadata(back_branch, "llvm.loop", node);
}

void forbid_unrolling(LLVMValueRef back_branch)
{
    set_loop_property(back_branch, "llvm.loop.unroll.disable", NULL);
}

void prepare_for_inlining(LLVMValueRef function)
{
    LLVMSetLinkage(function, LLVMInternalLinkage);
    if (!find_attribute(function, WHOLE_FUNCTION, "optnone"))
        add_attribute(function, WHOLE_FUNCTION, "alwaysinline", 0);
}

void answer_with_constant(LLVMModuleRef module, const char *primitive, unsigned value)
{
    value_list queries = calls_to(module, primitive);
    FOR_EACH (call, queries)
        replace_instruction(*call, const_i32(value));
}

LLVMValueRef get_metadata(LLVMValueRef instruction, const char *kind)
{
    return LLVMGetMetadata(instruction, LLVMGetMDKindID(kind, (unsigned)strlen(kind)));
}

void set_metadata(LLVMValueRef instruction, const char *kind, LLVMValueRef node)
{
    LLVMSetMetadata(instruction, LLVMGetMDKindID(kind, (unsigned)strlen(kind)), node);
}

LLVMValueRef global_metadata(LLVMValueRef global, const char *kind)
{
    size_t count;
    LLVMValueMetadataEntry *entries = LLVMGlobalCopyAllMetadata(global, &count);
    LLVMValueRef node = NULL;
    for (unsigned i = 0; i < count; i++)
        if (LLVMValueMetadataEntriesGetKind(entries, i) == LLVMGetMDKindID(kind, (unsigned)strlen(kind)))
            node = LLVMMetadataAsValue(LLVMGetGlobalContext(), LLVMValueMetadataEntriesGetMetadata(entries, i));
    LLVMDisposeValueMetadataEntries(entries);
    return node;
}

LLVMValueRef add_stand_in(LLVMValueRef global)
{
    LLVMValueRef description = global_metadata(global, "dbg");
    if (!description)
        return NULL;
    LLVMValueRef stand_in = LLVMAddGlobal(LLVMGetGlobalParent(global), pointer_type(SPACE_PRIVATE), "clarion.stand_in");
    LLVMSetInitializer(stand_in, LLVMConstNull(pointer_type(SPACE_PRIVATE)));
    LLVMSetLinkage(stand_in, LLVMInternalLinkage);
    LLVMGlobalSetMetadata(stand_in, LLVMGetMDKindID("dbg", strlen("dbg")), LLVMValueAsMetadata(description));
    return stand_in;
}

LLVMValueRef copy_fast_math(LLVMValueRef from, LLVMValueRef to)
{
    if (LLVMIsAInstruction(to) && LLVMCanValueUseFastMathFlags(from) && LLVMCanValueUseFastMathFlags(to))
        LLVMSetFastMathFlags(to, LLVMGetFastMathFlags(from));
    return to;
}
