/* The function, its blocks, and the choice of code for each instruction. */
#include "compiler/gpu/vulkan/emit/emit.h"

#include "compiler/analysis/access.h"
#include "compiler/gpu/vulkan/emit/operations.h"
#include "compiler/gpu/vulkan/structure.h"
#include "compiler/support/fail.h"

/* A phi's operands are filled in last, since they may come later. */
struct open_phi {
    LLVMValueRef phi;
    unsigned first_word;
};

void refuse(LLVMValueRef instruction)
{
    fail("Vulkan has nothing for '%s'", LLVMPrintValueToString(instruction));
}

static uint32_t label_of(struct emitter *emitter, LLVMBasicBlockRef block)
{
    uint32_t *label = map_get(&emitter->labels, block);
    if (!label) {
        map_put(&emitter->labels, block, label = NEW(uint32_t, 1));
        *label = new_id(emitter);
    }
    return *label;
}

static unsigned lanes_of(LLVMValueRef value)
{
    return LLVMGetTypeKind(LLVMTypeOf(value)) == LLVMVectorTypeKind ? LLVMGetVectorSize(LLVMTypeOf(value)) : 1;
}

/* A scalar serves every lane. */
static part_list lane_of(struct emitter *emitter, LLVMValueRef value, unsigned lane)
{
    part_list parts = value_of(emitter, value);
    unsigned size = parts.count / lanes_of(value);
    return some_parts(parts, lane % lanes_of(value) * size, size);
}

static part_list emit_offset(struct emitter *emitter, LLVMValueRef instruction, unsigned lane)
{
    struct offset offset = offset_of(instruction);
    part_list sum = lane_of(emitter, LLVMGetOperand(instruction, 0), lane);
    FOR_EACH (term, offset.terms) {
        part_list bytes = emit_sign_extension(emitter, lane_of(emitter, term->index, lane), sum);
        if (term->scale != 1)
            bytes = emit_integer_operation(emitter, LLVMMul, bytes, value_of(emitter, const_i64(term->scale)));
        sum = emit_integer_operation(emitter, LLVMAdd, sum, bytes);
    }
    return offset.constant
               ? emit_integer_operation(emitter, LLVMAdd, sum, value_of(emitter, const_i64(offset.constant)))
               : sum;
}

static part_list emit_choice(struct emitter *emitter, struct scalar condition, part_list a, part_list b)
{
    part_list result = {0};
    for (unsigned i = 0; i < a.count; i++)
        PUSH(result, emit_select(emitter, condition, a.items[i], b.items[i]));
    return result;
}

static part_list emit_lane(struct emitter *emitter, LLVMValueRef instruction, unsigned lane)
{
    LLVMOpcode opcode = LLVMGetInstructionOpcode(instruction);
    LLVMValueRef last = LLVMGetOperand(instruction, operand_count(instruction) - 1);
    part_list a = lane_of(emitter, LLVMGetOperand(instruction, 0), lane), b = lane_of(emitter, last, lane);
    part_list shape = parts_of_type(emitter, element_type(LLVMTypeOf(instruction)));
    switch (opcode) {
    case LLVMTrunc:
    case LLVMZExt:
    case LLVMPtrToInt:
    case LLVMPtrToAddr:
    case LLVMIntToPtr:
    case LLVMAddrSpaceCast: return regroup(emitter, a, 0, shape);
    case LLVMSExt: return emit_sign_extension(emitter, a, shape);
    case LLVMGetElementPtr: return emit_offset(emitter, instruction, lane);
    case LLVMSelect: return emit_choice(emitter, a.items[0], lane_of(emitter, LLVMGetOperand(instruction, 1), lane), b);
    case LLVMICmp: return one_part(emit_integer_comparison(emitter, LLVMGetICmpPredicate(instruction), a, b));
    case LLVMShl:
    case LLVMLShr:
    case LLVMAShr:
        if (a.count > 1 && LLVMIsAConstantInt(last))
            return emit_constant_shift(emitter, opcode, a, (uint16_t)LLVMConstIntGetZExtValue(last));
        break;
    default: break;
    }
    if (LLVMIsABinaryOperator(instruction) && a.items[0].kind != KIND_REAL)
        return emit_integer_operation(emitter, opcode, a, b);
    if (a.count > 1 || shape.count > 1)
        refuse(instruction);
    return one_part(emit_real_operation(emitter, instruction, a.items[0], b.items[0], shape.items[0]));
}

static void emit_branch(struct emitter *emitter, LLVMValueRef branch)
{
    const struct construct *construct = map_get(&emitter->shader->constructs, LLVMGetInstructionParent(branch));
    if (construct && construct->latch)
        write_instruction(&emitter->code, SpvOpLoopMerge,
                          WORDS(label_of(emitter, construct->merge), label_of(emitter, construct->latch), 0));
    else if (construct)
        write_instruction(&emitter->code, SpvOpSelectionMerge, WORDS(label_of(emitter, construct->merge), 0));
    uint32_t first = label_of(emitter, LLVMGetSuccessor(branch, 0));
    if (LLVMIsConditional(branch))
        write_instruction(&emitter->code, SpvOpBranchConditional,
                          WORDS(only_part_of(emitter, LLVMGetCondition(branch)).id, first,
                                label_of(emitter, LLVMGetSuccessor(branch, 1))));
    else
        write_instruction(&emitter->code, SpvOpBranch, WORDS(first));
}

static part_list begin_phi(struct emitter *emitter, LLVMValueRef phi)
{
    part_list parts = parts_of_type(emitter, LLVMTypeOf(phi));
    unsigned count = 2 * LLVMCountIncoming(phi);
    FOR_EACH (part, parts)
        *part = emit(emitter, SpvOpPhi, *part, (struct words){NEW(uint32_t, count), count});
    return parts;
}

/* What is undefined needs no register, but a narrow integer must still have zeros above it. */
static uint32_t incoming_id(struct emitter *emitter, LLVMValueRef value, unsigned index)
{
    struct scalar part = value_of(emitter, value).items[index];
    if (!LLVMIsUndef(value) || (part.bits != WORD_BITS && part.bits != LONG_BITS))
        return part.id;
    return write_result(emitter, &emitter->globals, SpvOpUndef, type_id(emitter, part), NO_WORDS);
}

static void finish_phi(struct emitter *emitter, struct open_phi open)
{
    enum { LEADING_WORDS = 3 };
    uint32_t *word = emitter->code.items + open.first_word;
    for (unsigned part = 0; part < value_of(emitter, open.phi).count; part++) {
        word += LEADING_WORDS;
        for (unsigned i = 0; i < LLVMCountIncoming(open.phi); i++) {
            *word++ = incoming_id(emitter, LLVMGetIncomingValue(open.phi, i), part);
            *word++ = label_of(emitter, LLVMGetIncomingBlock(open.phi, i));
        }
    }
}

/* A pair of words would else be packed into a long on its way to a pair of floats. */
static LLVMValueRef before_casts(LLVMValueRef value)
{
    while (LLVMIsABitCastInst(value) || LLVMIsAFreezeInst(value))
        value = LLVMGetOperand(value, 0);
    return value;
}

static part_list emit_instruction(struct emitter *emitter, LLVMValueRef instruction)
{
    part_list result = {0};
    if (address_of(instruction))
        return emit_access(emitter, instruction);
    switch (LLVMGetInstructionOpcode(instruction)) {
    case LLVMRet: write_instruction(&emitter->code, SpvOpReturn, NO_WORDS); break;
    case LLVMUnreachable: write_instruction(&emitter->code, SpvOpUnreachable, NO_WORDS); break;
    case LLVMBr: emit_branch(emitter, instruction); break;
    case LLVMFence:
        emit_fence(emitter, LLVMGetOrdering(instruction),
                   LLVMIsAtomicSingleThread(instruction) ? SpvScopeWorkgroup : SpvScopeDevice);
        break;
    case LLVMPHI: return begin_phi(emitter, instruction);
    case LLVMCall: return emit_call(emitter, instruction);
    case LLVMFreeze: return value_of(emitter, LLVMGetOperand(instruction, 0));
    case LLVMBitCast:
        return regroup(emitter, value_of(emitter, before_casts(instruction)), 0,
                       parts_of_type(emitter, LLVMTypeOf(instruction)));
    case LLVMExtractElement:
    case LLVMInsertElement:
    case LLVMShuffleVector:
    case LLVMExtractValue:
    case LLVMInsertValue: return emit_rearrangement(emitter, instruction);
    case LLVMAlloca: refuse(instruction);
    default:
        for (unsigned lane = 0; lane < lanes_of(instruction); lane++)
            append_parts(&result, emit_lane(emitter, instruction, lane));
    }
    return result;
}

static void emit_blocks(struct emitter *emitter)
{
    ARRAY(struct open_phi) phis = {0};
    FOR_EACH_BLOCK (block, emitter->shader->function) {
        write_instruction(&emitter->code, SpvOpLabel, WORDS(label_of(emitter, block)));
        FOR_EACH_INSTRUCTION (instruction, block) {
            if (LLVMIsAPHINode(instruction))
                PUSH(phis, {instruction, emitter->code.count});
            part_list *parts = NEW(part_list, 1);
            *parts = emit_instruction(emitter, instruction);
            map_put(&emitter->values, instruction, parts);
        }
    }
    FOR_EACH (phi, phis)
        finish_phi(emitter, *phi);
}

static void leave_block_size_open(struct emitter *emitter)
{
    uint32_t word = word_type(emitter), one = word_id(emitter, 1);
    uint32_t threads = write_result(emitter, &emitter->globals, SpvOpSpecConstant, word, WORDS(1));
    uint32_t size = write_result(emitter, &emitter->globals, SpvOpSpecConstantComposite,
                                 write_type(emitter, SpvOpTypeVector, WORDS(word, 3)), WORDS(threads, one, one));
    decorate(emitter, WORDS(threads, SpvDecorationSpecId, VULKAN_BLOCK_THREADS));
    decorate(emitter, WORDS(size, SpvDecorationBuiltIn, SpvBuiltInWorkgroupSize));
}

word_list emit_spirv(const struct shader *shader)
{
    struct emitter emitter = {.shader = shader};
    emitter.glsl = new_id(&emitter);
    require_capability(&emitter, SpvCapabilityShader);
    require_capability(&emitter, SpvCapabilityInt64);
    require_capability(&emitter, SpvCapabilityPhysicalStorageBufferAddresses);
    uint32_t nothing = write_type(&emitter, SpvOpTypeVoid, NO_WORDS);
    uint32_t function = write_result(&emitter, &emitter.code, SpvOpFunction, nothing,
                                     WORDS(0, write_type(&emitter, SpvOpTypeFunction, WORDS(nothing))));
    emit_blocks(&emitter);
    write_instruction(&emitter.code, SpvOpFunctionEnd, NO_WORDS);
    const uint32_t *block = shader->header.common.block, single[] = {1, 1, 1};
    if (!block[0])
        leave_block_size_open(&emitter);
    return finish_module(&emitter, function, block[0] ? block : single);
}
