/* The calls that are one instruction of Vulkan's: some of LLVM's intrinsics, and those named "vulkan.". */
#include "compiler/gpu/vulkan/emit/operations.h"

#include "compiler/gpu/vulkan/emit/variables.h"

#include <spirv/unified1/GLSL.std.450.h>

static const struct function {
    const char *prefix;
    unsigned opcode;
    enum GLSLstd450 extended;
    bool rounds;
} functions[] = {
    {"llvm.fabs.", .extended = GLSLstd450FAbs},
    {"llvm.floor.", .extended = GLSLstd450Floor},
    {"llvm.ceil.", .extended = GLSLstd450Ceil},
    {"llvm.trunc.", .extended = GLSLstd450Trunc},
    {"llvm.roundeven.", .extended = GLSLstd450RoundEven},
    {"llvm.minnum.", .extended = GLSLstd450NMin},
    {"llvm.maxnum.", .extended = GLSLstd450NMax},
    {"llvm.smin.", .extended = GLSLstd450SMin},
    {"llvm.smax.", .extended = GLSLstd450SMax},
    {"llvm.umin.", .extended = GLSLstd450UMin},
    {"llvm.umax.", .extended = GLSLstd450UMax},
    {"llvm.abs.", .extended = GLSLstd450SAbs},
    {"llvm.ctpop.", .opcode = SpvOpBitCount},
    {"llvm.bitreverse.", .opcode = SpvOpBitReverse},
    {"llvm.sqrt.", .extended = GLSLstd450Sqrt, .rounds = true},
    {"llvm.fma.", .extended = GLSLstd450Fma, .rounds = true},
    {"llvm.fmuladd.", .extended = GLSLstd450Fma, .rounds = true},
    {"vulkan.highest_bit", .extended = GLSLstd450FindUMsb},
    {"vulkan.lowest_bit", .extended = GLSLstd450FindILsb},
    {"vulkan.divide.", .opcode = SpvOpFDiv, .rounds = true},
    {"vulkan.root.", .extended = GLSLstd450Sqrt},
    {"vulkan.inverse_root.", .extended = GLSLstd450InverseSqrt},
    {"vulkan.exp2.", .extended = GLSLstd450Exp2},
    {"vulkan.log2.", .extended = GLSLstd450Log2},
    {"vulkan.sin.", .extended = GLSLstd450Sin},
    {"vulkan.cos.", .extended = GLSLstd450Cos},
};

static struct scalar emit_function(struct emitter *emitter, LLVMValueRef call, const struct function *function)
{
    unsigned opcode = function->opcode ? function->opcode : SpvOpExtInst;
    if (calls(call, "llvm.fma.") && has_trait(emitter->shader, VULKAN_FUSED_EXTENSION)) {
        require_capability(emitter, SPV_CAPABILITY_FMA);
        opcode = SPV_OP_FMA;
    }
    word_list operands = {0};
    if (opcode == SpvOpExtInst) {
        PUSH(operands, emitter->glsl);
        PUSH(operands, function->extended);
    }
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (LLVMTypeOf(LLVMGetOperand(call, i)) == LLVMTypeOf(call))
            PUSH(operands, only_part_of(emitter, LLVMGetOperand(call, i)).id);
    struct scalar result = emit(emitter, opcode, parts_of_type(emitter, LLVMTypeOf(call)).items[0],
                                (struct words){operands.items, operands.count});
    return function->rounds ? keep_rounding(emitter, call, result) : result;
}

static int number_given_to(LLVMValueRef call)
{
    return (int)LLVMConstIntGetZExtValue(LLVMGetOperand(call, 0));
}

static uint32_t vector_type(struct emitter *emitter, struct scalar like, unsigned count)
{
    return write_type(emitter, SpvOpTypeVector, WORDS(type_id(emitter, like), count));
}

static part_list emit_sub_group_call(struct emitter *emitter, LLVMValueRef call)
{
    require_capability(emitter, SpvCapabilityGroupNonUniform);
    part_list result = parts_of_type(emitter, LLVMTypeOf(call));
    uint32_t scope = word_id(emitter, SpvScopeSubgroup);
    if (calls(call, "vulkan.lanes.own")) {
        result.items[0].id = emit_input(emitter, SpvBuiltInSubgroupLocalInvocationId, -1);
    } else if (calls(call, "vulkan.lanes.barrier")) {
        emit_barrier(emitter, SpvScopeSubgroup, number_given_to(call));
    } else if (calls(call, "vulkan.lanes.shuffle")) {
        require_capability(emitter, SpvCapabilityGroupNonUniformShuffle);
        result.items[0] = emit(emitter, SpvOpGroupNonUniformShuffle, result.items[0],
                               WORDS(scope, only_part_of(emitter, LLVMGetOperand(call, 0)).id,
                                     only_part_of(emitter, LLVMGetOperand(call, 1)).id));
    } else {
        require_capability(emitter, SpvCapabilityGroupNonUniformBallot);
        uint32_t votes = write_result(emitter, &emitter->code, SpvOpGroupNonUniformBallot,
                                      vector_type(emitter, result.items[0], result.count),
                                      WORDS(scope, only_part_of(emitter, LLVMGetOperand(call, 0)).id));
        for (unsigned i = 0; i < result.count; i++)
            result.items[i] = emit(emitter, SpvOpCompositeExtract, result.items[i], WORDS(votes, i));
    }
    return result;
}

static part_list emit_texture_call(struct emitter *emitter, LLVMValueRef call)
{
    unsigned dimensions = calls(call, "vulkan.volume.") ? 3 : 2;
    struct texture_ids texture = emit_texture(emitter, (unsigned)number_given_to(call) - 1, dimensions);
    part_list result = parts_of_type(emitter, LLVMTypeOf(call));
    struct scalar like = result.items[0];
    if (calls(call, "vulkan.volume.side")) {
        require_capability(emitter, SpvCapabilityImageQuery);
        uint32_t image = write_result(emitter, &emitter->code, SpvOpImage, texture.image_type, WORDS(texture.id));
        uint32_t sides = write_result(emitter, &emitter->code, SpvOpImageQuerySizeLod,
                                      vector_type(emitter, like, dimensions), WORDS(image, word_id(emitter, 0)));
        uint32_t axis = (uint32_t)LLVMConstIntGetZExtValue(LLVMGetOperand(call, 1));
        return one_part(emit(emitter, SpvOpCompositeExtract, like, WORDS(sides, axis)));
    }
    uint32_t coordinates[3];
    for (unsigned axis = 0; axis < dimensions; axis++)
        coordinates[axis] = only_part_of(emitter, LLVMGetOperand(call, 1 + axis)).id;
    uint32_t position = write_result(emitter, &emitter->code, SpvOpCompositeConstruct,
                                     vector_type(emitter, like, dimensions), (struct words){coordinates, dimensions});
    uint32_t colour =
        write_result(emitter, &emitter->code, SpvOpImageSampleExplicitLod, vector_type(emitter, like, result.count),
                     WORDS(texture.id, position, SpvImageOperandsLodMask, constant_like(emitter, like, 0).id));
    for (unsigned i = 0; i < result.count; i++)
        result.items[i] = emit(emitter, SpvOpCompositeExtract, like, WORDS(colour, i));
    return result;
}

part_list emit_call(struct emitter *emitter, LLVMValueRef call)
{
    for (const struct function *function = functions; function < functions + COUNT_OF(functions); function++)
        if (calls(call, function->prefix))
            return one_part(emit_function(emitter, call, function));
    if (calls(call, "vulkan.lanes."))
        return emit_sub_group_call(emitter, call);
    if (calls(call, "vulkan.plane.") || calls(call, "vulkan.volume."))
        return emit_texture_call(emitter, call);
    if (calls(call, "vulkan.barrier")) {
        emit_barrier(emitter, SpvScopeWorkgroup, number_given_to(call));
        return (part_list){0};
    }
    if (!calls(call, "vulkan.thread") && !calls(call, "vulkan.block"))
        refuse(call);
    SpvBuiltIn name = calls(call, "vulkan.thread") ? SpvBuiltInLocalInvocationId : SpvBuiltInWorkgroupId;
    return one_part((struct scalar){emit_input(emitter, name, number_given_to(call)), KIND_WORD, WORD_BITS});
}
